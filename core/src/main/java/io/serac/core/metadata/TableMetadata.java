package io.serac.core.metadata;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.serac.core.error.ErrorCode;
import io.serac.core.option.UpsertProperties;
import io.serac.core.storage.StorageErrors;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One version of a table. It is immutable; a {@link Proposal} derives the next. Maps keep the order
 * of the metadata file.
 *
 * @param file the metadata file that holds this version; null until it is committed
 * @param uuid null only in early format 1
 * @param refs includes {@code main} whenever the table has a current snapshot
 * @param statistics by snapshot id, as {@code partitionStatistics} is
 * @param unknownFields JSON members that Serac does not know, by the object that they belong to, in
 *     a form that only the codec reads. They are written back with every commit.
 */
public record TableMetadata(
    @Nullable String file,
    int formatVersion,
    @Nullable String uuid,
    String location,
    long lastSequenceNumber,
    long lastUpdatedMillis,
    int lastColumnId,
    Map<Integer, Schema> schemas,
    int currentSchemaId,
    Map<Integer, PartitionSpec> specs,
    int defaultSpecId,
    int lastPartitionId,
    Map<Integer, SortOrder> sortOrders,
    int defaultSortOrderId,
    Map<String, String> properties,
    Map<Long, Snapshot> snapshots,
    Map<String, Ref> refs,
    List<SnapshotLogEntry> snapshotLog,
    List<MetadataLogEntry> metadataLog,
    long nextRowId,
    Map<Long, StatisticsFile> statistics,
    Map<Long, PartitionStatisticsFile> partitionStatistics,
    Map<String, String> unknownFields) {

  public static final int LATEST_FORMAT_VERSION = 3;

  /** Main pointed at this snapshot from this time on. */
  public record SnapshotLogEntry(long timestampMillis, long snapshotId) {}

  /** An earlier version of the table. */
  public record MetadataLogEntry(long timestampMillis, String file) {}

  /** What a table is before its first commit, which must give it a schema, a spec and an order. */
  public static TableMetadata blank(String uuid, String location) {
    int noPartitionId = PartitionSpec.FIRST_FIELD_ID - 1;
    return new TableMetadata(
        null,
        1,
        uuid,
        location,
        0,
        0,
        0,
        Map.of(),
        -1,
        Map.of(),
        -1,
        noPartitionId,
        Map.of(),
        -1,
        Map.of(),
        Map.of(),
        Map.of(),
        List.of(),
        List.of(),
        0,
        Map.of(),
        Map.of(),
        Map.of());
  }

  public Schema schema() {
    return requireNonNull(schemas.get(currentSchemaId));
  }

  /** The fields whose values no two rows may share. None unless the table is keyed. */
  public Set<Integer> uniqueKey() {
    return UpsertProperties.ENABLED.validOrDefault(properties)
        ? schema().identifierIds()
        : Set.of();
  }

  /** The schema that was current when the snapshot was made, if the table still knows it. */
  public Schema schemaOf(Snapshot snapshot) {
    Integer id = snapshot.schemaId();
    return id == null ? schema() : schemas.getOrDefault(id, schema());
  }

  public PartitionSpec spec() {
    return spec(defaultSpecId);
  }

  public PartitionSpec spec(int id) {
    PartitionSpec spec = specs.get(id);
    if (spec == null) {
      throw StorageErrors.corrupt(String.valueOf(file), "it lacks partition spec " + id);
    }
    return spec;
  }

  public SortOrder sortOrder() {
    return requireNonNull(sortOrders.get(defaultSortOrderId));
  }

  /** The schema {@code preferred} if it has the field, else the latest that had it. */
  public Optional<Schema> schemaWith(int fieldId, Schema preferred) {
    if (preferred.find(fieldId).isPresent()) {
      return Optional.of(preferred);
    }
    return schemas.values().stream()
        .filter(schema -> schema.find(fieldId).isPresent())
        .max(Comparator.comparingInt(Schema::id));
  }

  /** The type of a spec's partitions. A field's type is unknown if no schema has its source. */
  public Type.Struct partitionType(PartitionSpec spec, Schema schema) {
    List<Field> fields = new ArrayList<>();
    for (PartitionField field : spec.fields()) {
      Type source =
          schemaWith(field.sourceId(), schema)
              .map(found -> found.field(field.sourceId()).type())
              .orElse(Type.Simple.UNKNOWN);
      fields.add(Field.optional(field.id(), field.name(), field.transform().resultType(source)));
    }
    return new Type.Struct(fields);
  }

  /** The fields of all specs, by id, under their latest names, whose columns are in the schema. */
  public Type.Struct unifiedPartitionType(Schema schema) {
    Map<Integer, Field> fields = new TreeMap<>();
    for (PartitionSpec spec : new TreeMap<>(specs).values()) {
      List<Field> typed = partitionType(spec, schema).fields();
      for (int i = 0; i < typed.size(); i++) {
        PartitionField field = spec.fields().get(i);
        Field earlier = fields.get(field.id());
        if (schema.find(field.sourceId()).isPresent()) {
          Field latest = typed.get(i);
          fields.put(
              field.id(),
              earlier != null && field.isDropped() ? latest.withType(earlier.type()) : latest);
        }
      }
    }
    return new Type.Struct(List.copyOf(fields.values()));
  }

  /** A partition's values by partition field id, as {@link Values} holds a struct. */
  public Map<Integer, @Nullable Object> valuesById(Partition partition) {
    return spec(partition.specId()).valuesById(partition);
  }

  public Optional<Snapshot> currentSnapshot() {
    return head(Ref.MAIN);
  }

  /** The snapshot that a branch or tag points at, if there is such a ref. */
  public Optional<Snapshot> head(String ref) {
    return Optional.ofNullable(refs.get(ref)).map(found -> snapshots.get(found.snapshotId()));
  }

  /** The snapshot of a branch or tag that must exist. */
  public Snapshot snapshotOf(String ref) {
    return head(ref)
        .orElseThrow(
            () ->
                ErrorCode.REF_NOT_FOUND.error(
                    "The table at %s has no branch or tag '%s'. See its refs table.",
                    location, ref));
  }

  public Snapshot snapshot(long id) {
    Snapshot snapshot = snapshots.get(id);
    if (snapshot == null) {
      throw ErrorCode.SNAPSHOT_NOT_FOUND.error(
          "The table at %s has no snapshot %d; it may have expired. See its snapshots table.",
          location, id);
    }
    return snapshot;
  }

  /** The snapshot that main pointed at, at the given time. */
  public Snapshot snapshotAt(long timestampMillis) {
    for (SnapshotLogEntry entry : Lists.reverse(snapshotLog)) {
      if (entry.timestampMillis() <= timestampMillis) {
        return snapshot(entry.snapshotId());
      }
    }
    throw ErrorCode.SNAPSHOT_NOT_FOUND.error(
        "The table at %s has no snapshot as old as %s. See its history table.",
        location, Instant.ofEpochMilli(timestampMillis));
  }

  /** The snapshot and those of its ancestors that have not expired, newest first. */
  public Stream<Snapshot> ancestry(Snapshot newest) {
    return Stream.iterate(
            newest,
            Objects::nonNull,
            snapshot -> snapshot.parentId() == null ? null : snapshots.get(snapshot.parentId()))
        .limit(snapshots.size() + 1L); // damaged metadata could hold a cycle
  }

  /**
   * The commits that lead from a snapshot, or for null from an empty table, to {@code newest},
   * newest first. Empty if there is no such line, or some of it has expired.
   */
  public Optional<List<Snapshot>> snapshotsAfter(@Nullable Long startId, Snapshot newest) {
    List<Snapshot> line =
        ancestry(newest)
            .takeWhile(snapshot -> startId == null || snapshot.id() != startId)
            .toList();
    boolean connected =
        line.isEmpty() || Objects.equals(line.get(line.size() - 1).parentId(), startId);
    return connected ? Optional.of(line) : Optional.empty();
  }

  /** The files of the metadata log, oldest first. */
  public List<String> earlierFiles() {
    return Lists.transform(metadataLog, MetadataLogEntry::file);
  }

  /** This version, as the given file holds it. */
  public TableMetadata storedAt(String path) {
    return with(path, metadataLog);
  }

  /** This version as the first of a new series of metadata files. */
  public TableMetadata detached() {
    return with(null, List.of());
  }

  private TableMetadata with(@Nullable String path, List<MetadataLogEntry> log) {
    return new TableMetadata(
        path,
        formatVersion,
        uuid,
        location,
        lastSequenceNumber,
        lastUpdatedMillis,
        lastColumnId,
        schemas,
        currentSchemaId,
        specs,
        defaultSpecId,
        lastPartitionId,
        sortOrders,
        defaultSortOrderId,
        properties,
        snapshots,
        refs,
        snapshotLog,
        log,
        nextRowId,
        statistics,
        partitionStatistics,
        unknownFields);
  }
}
