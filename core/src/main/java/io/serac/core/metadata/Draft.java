package io.serac.core.metadata;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.serac.core.metadata.TableMetadata.MetadataLogEntry;
import io.serac.core.metadata.TableMetadata.SnapshotLogEntry;
import io.serac.core.option.TableProperties;
import io.serac.core.type.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The next version of a table, while {@link Update}s are applied to it. */
public final class Draft {
  private final TableMetadata base;
  int formatVersion;
  String location;
  long lastSequenceNumber;
  int lastColumnId;
  final Map<Integer, Schema> schemas;
  int currentSchemaId;
  final Map<Integer, PartitionSpec> specs;
  int defaultSpecId;
  int lastPartitionId;
  final Map<Integer, SortOrder> sortOrders;
  int defaultSortOrderId;
  final Map<String, String> properties;
  final Map<Long, Snapshot> snapshots;
  final Map<String, Ref> refs;
  long nextRowId;
  final Map<Long, StatisticsFile> statistics;
  final Map<Long, PartitionStatisticsFile> partitionStatistics;

  Draft(TableMetadata base) {
    this.base = base;
    formatVersion = base.formatVersion();
    location = base.location();
    lastSequenceNumber = base.lastSequenceNumber();
    lastColumnId = base.lastColumnId();
    schemas = new LinkedHashMap<>(base.schemas());
    currentSchemaId = base.currentSchemaId();
    specs = new LinkedHashMap<>(base.specs());
    defaultSpecId = base.defaultSpecId();
    lastPartitionId = base.lastPartitionId();
    sortOrders = new LinkedHashMap<>(base.sortOrders());
    defaultSortOrderId = base.defaultSortOrderId();
    properties = new LinkedHashMap<>(base.properties());
    snapshots = new LinkedHashMap<>(base.snapshots());
    refs = new LinkedHashMap<>(base.refs());
    nextRowId = base.nextRowId();
    statistics = new LinkedHashMap<>(base.statistics());
    partitionStatistics = new LinkedHashMap<>(base.partitionStatistics());
  }

  TableMetadata finish(long nowMillis) {
    // Readers refuse logs that run backwards, as they would behind a writer with a fast clock.
    long updated = Math.max(nowMillis, base.lastUpdatedMillis());
    for (long added : Sets.difference(snapshots.keySet(), base.snapshots().keySet())) {
      updated = Math.max(updated, requireNonNull(snapshots.get(added)).timestampMillis());
    }
    List<SnapshotLogEntry> snapshotLog = new ArrayList<>(unbrokenSnapshotLog());
    Ref main = refs.get(Ref.MAIN);
    if (main != null
        && !base.currentSnapshot().map(Snapshot::id).equals(Optional.of(main.snapshotId()))) {
      // A new snapshot is logged at its own time, so that travelling to that time finds it.
      boolean isNew = !base.snapshots().containsKey(main.snapshotId());
      long since =
          isNew ? requireNonNull(snapshots.get(main.snapshotId())).timestampMillis() : updated;
      snapshotLog.add(new SnapshotLogEntry(since, main.snapshotId()));
    }
    return new TableMetadata(
        null,
        formatVersion,
        base.uuid() == null && formatVersion > 1 ? UUID.randomUUID().toString() : base.uuid(),
        location,
        lastSequenceNumber,
        updated,
        lastColumnId,
        Collections.unmodifiableMap(schemas),
        currentSchemaId,
        Collections.unmodifiableMap(specs),
        defaultSpecId,
        lastPartitionId,
        Collections.unmodifiableMap(sortOrders),
        defaultSortOrderId,
        Collections.unmodifiableMap(properties),
        Collections.unmodifiableMap(snapshots),
        Collections.unmodifiableMap(refs),
        List.copyOf(snapshotLog),
        metadataLog(),
        nextRowId,
        Collections.unmodifiableMap(statistics),
        Collections.unmodifiableMap(partitionStatistics),
        base.unknownFields());
  }

  /** The log after its last expired snapshot: across a gap, time travel would find wrong rows. */
  private List<SnapshotLogEntry> unbrokenSnapshotLog() {
    List<SnapshotLogEntry> log = base.snapshotLog();
    int start = log.size();
    while (start > 0 && snapshots.containsKey(log.get(start - 1).snapshotId())) {
      start--;
    }
    return log.subList(start, log.size());
  }

  private List<MetadataLogEntry> metadataLog() {
    List<MetadataLogEntry> log = new ArrayList<>(base.metadataLog());
    String previous = base.file();
    if (previous != null) {
      log.add(new MetadataLogEntry(base.lastUpdatedMillis(), previous));
    }
    int kept = Math.max(1, TableProperties.PREVIOUS_VERSIONS_MAX.validOrDefault(properties));
    return List.copyOf(log.subList(Math.max(0, log.size() - kept), log.size()));
  }
}
