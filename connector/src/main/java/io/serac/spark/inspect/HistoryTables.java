package io.serac.spark.inspect;

import static io.serac.core.type.Type.Simple.BOOLEAN;
import static io.serac.core.type.Type.Simple.INT;
import static io.serac.core.type.Type.Simple.LONG;
import static io.serac.core.type.Type.Simple.STRING;
import static io.serac.core.type.Type.Simple.TIMESTAMPTZ;
import static io.serac.spark.inspect.ViewColumn.optional;
import static io.serac.spark.inspect.ViewColumn.required;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.TableMetadata.MetadataLogEntry;
import io.serac.core.metadata.TableMetadata.SnapshotLogEntry;
import io.serac.core.type.Bytes;
import io.serac.core.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The metadata tables that need nothing but the table's metadata file. */
record HistoryTables(String name, TableMetadata table) {
  MetadataTable history() {
    Set<Long> ancestors =
        table.currentSnapshot().stream()
            .flatMap(table::ancestry)
            .map(Snapshot::id)
            .collect(toSet());
    List<ViewColumn<SnapshotLogEntry>> columns =
        List.of(
            required("made_current_at", TIMESTAMPTZ, entry -> micros(entry.timestampMillis())),
            required("snapshot_id", LONG, SnapshotLogEntry::snapshotId),
            optional(
                "parent_id", LONG, entry -> snapshotOf(entry).map(Snapshot::parentId).orElse(null)),
            required(
                "is_current_ancestor", BOOLEAN, entry -> ancestors.contains(entry.snapshotId())));
    return MetadataTable.onDriver(name, columns, table.snapshotLog()::stream);
  }

  MetadataTable snapshots() {
    List<ViewColumn<Snapshot>> columns =
        List.of(
            required("committed_at", TIMESTAMPTZ, snapshot -> micros(snapshot.timestampMillis())),
            required("snapshot_id", LONG, Snapshot::id),
            optional("parent_id", LONG, Snapshot::parentId),
            optional(
                "operation",
                STRING,
                snapshot -> snapshot.summary().isEmpty() ? null : snapshot.operation()),
            optional("manifest_list", STRING, Snapshot::manifestList),
            optional(
                "summary", new Type.MapOf(1, STRING, 2, STRING, true), HistoryTables::summaryOf));
    return MetadataTable.onDriver(name, columns, table.snapshots().values()::stream);
  }

  MetadataTable refs() {
    List<ViewColumn<Map.Entry<String, Ref>>> columns =
        List.of(
            required("name", STRING, Map.Entry::getKey),
            required("type", STRING, ref -> ref.getValue().isBranch() ? "BRANCH" : "TAG"),
            required("snapshot_id", LONG, ref -> ref.getValue().snapshotId()),
            optional("max_reference_age_in_ms", LONG, ref -> ref.getValue().maxRefAgeMillis()),
            optional("min_snapshots_to_keep", INT, ref -> ref.getValue().minSnapshotsToKeep()),
            optional("max_snapshot_age_in_ms", LONG, ref -> ref.getValue().maxSnapshotAgeMillis()));
    return MetadataTable.onDriver(name, columns, table.refs().entrySet()::stream);
  }

  MetadataTable metadataLog() {
    List<ViewColumn<MetadataLogEntry>> columns =
        List.of(
            required("timestamp", TIMESTAMPTZ, entry -> micros(entry.timestampMillis())),
            required("file", STRING, MetadataLogEntry::file),
            optional(
                "latest_snapshot_id",
                LONG,
                entry -> mainAt(entry).map(SnapshotLogEntry::snapshotId).orElse(null)),
            optional(
                "latest_schema_id",
                INT,
                entry ->
                    mainAt(entry).flatMap(this::snapshotOf).map(Snapshot::schemaId).orElse(null)),
            optional(
                "latest_sequence_number",
                LONG,
                entry ->
                    mainAt(entry)
                        .flatMap(this::snapshotOf)
                        .map(Snapshot::sequenceNumber)
                        .orElse(null)));
    return MetadataTable.onDriver(
        name,
        columns,
        () ->
            Stream.concat(
                table.metadataLog().stream(),
                Stream.ofNullable(table.file())
                    .map(file -> new MetadataLogEntry(table.lastUpdatedMillis(), file))));
  }

  static long micros(long millis) {
    return TimeUnit.MILLISECONDS.toMicros(millis);
  }

  private static @Nullable Map<Bytes, Bytes> summaryOf(Snapshot snapshot) {
    Map<Bytes, Bytes> summary = new LinkedHashMap<>();
    Maps.filterKeys(snapshot.summary(), key -> !key.equals(Snapshot.OPERATION))
        .forEach((key, value) -> summary.put(Bytes.utf8(key), Bytes.utf8(value)));
    return snapshot.summary().isEmpty() ? null : summary;
  }

  private Optional<SnapshotLogEntry> mainAt(MetadataLogEntry version) {
    return Lists.reverse(table.snapshotLog()).stream()
        .filter(entry -> entry.timestampMillis() <= version.timestampMillis())
        .findFirst();
  }

  private Optional<Snapshot> snapshotOf(SnapshotLogEntry entry) {
    return Optional.ofNullable(table.snapshots().get(entry.snapshotId()));
  }
}
