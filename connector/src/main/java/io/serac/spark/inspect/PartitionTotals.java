package io.serac.spark.inspect;

import static io.serac.core.type.Type.Simple.INT;
import static io.serac.core.type.Type.Simple.LONG;
import static io.serac.core.type.Type.Simple.TIMESTAMPTZ;
import static io.serac.spark.inspect.ViewColumn.optional;
import static io.serac.spark.inspect.ViewColumn.required;

import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.ContentFile.Content;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;
import io.serac.core.storage.Workers;
import io.serac.core.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row of the {@code partitions} table: the sums over one partition's live files. */
final class PartitionTotals {
  private final Map<Content, Sums> sums = new EnumMap<>(Content.class);

  /** As the latest commit spelled it: equal values under different specs share a row. */
  private Partition partition;

  private @Nullable Snapshot lastUpdate;

  private record Sums(int files, long records, long bytes) {
    static final Sums NONE = new Sums(0, 0, 0);

    Sums plus(Sums other) {
      return new Sums(files + other.files, records + other.records, bytes + other.bytes);
    }
  }

  private PartitionTotals(ManifestEntry entry, TableMetadata table) {
    ContentFile file = entry.file();
    sums.put(file.content(), new Sums(1, file.recordCount(), file.sizeInBytes()));
    partition = file.partition();
    lastUpdate = table.snapshots().get(entry.snapshotId());
  }

  static List<ViewColumn<PartitionTotals>> columns(Layout layout) {
    List<ViewColumn<PartitionTotals>> columns =
        new ArrayList<>(layout.partitionColumn(row -> row.partition));
    if (!columns.isEmpty()) {
      columns.add(required("spec_id", INT, row -> row.partition.specId()));
    }
    columns.addAll(
        List.of(
            sum("record_count", LONG, Content.DATA, Sums::records),
            sum("file_count", INT, Content.DATA, Sums::files),
            sum("total_data_file_size_in_bytes", LONG, Content.DATA, Sums::bytes),
            sum("position_delete_record_count", LONG, Content.POSITION_DELETES, Sums::records),
            sum("position_delete_file_count", INT, Content.POSITION_DELETES, Sums::files),
            sum("equality_delete_record_count", LONG, Content.EQUALITY_DELETES, Sums::records),
            sum("equality_delete_file_count", INT, Content.EQUALITY_DELETES, Sums::files),
            optional(
                "last_updated_at",
                TIMESTAMPTZ,
                row ->
                    row.lastUpdate == null
                        ? null
                        : HistoryTables.micros(row.lastUpdate.timestampMillis())),
            optional(
                "last_updated_snapshot_id",
                LONG,
                row -> row.lastUpdate == null ? null : row.lastUpdate.id())));
    return columns;
  }

  private static ViewColumn<PartitionTotals> sum(
      String name, Type type, Content content, Function<Sums, Object> value) {
    return required(name, type, row -> value.apply(row.sums.getOrDefault(content, Sums.NONE)));
  }

  /** Sums each manifest in parallel, so that memory goes to partitions and not to files. */
  static Stream<PartitionTotals> of(
      TableMetadata table, Layout layout, Storage storage, List<Manifest> manifests) {
    Map<List<@Nullable Object>, PartitionTotals> all = new LinkedHashMap<>();
    for (Collection<PartitionTotals> part :
        Workers.map(
            Workers.shared(), manifests, manifest -> sumUp(table, layout, storage, manifest))) {
      for (PartitionTotals totals : part) {
        List<@Nullable Object> key = new ArrayList<>();
        layout
            .unified()
            .fields()
            .forEach(field -> key.add(layout.valueOf(totals.partition, field)));
        all.merge(key, totals, PartitionTotals::add);
      }
    }
    return all.values().stream();
  }

  private static Collection<PartitionTotals> sumUp(
      TableMetadata table, Layout layout, Storage storage, Manifest manifest) {
    Map<Partition, PartitionTotals> totals = new LinkedHashMap<>();
    for (ManifestEntry entry : layout.entries(storage, manifest, id -> false)) {
      if (entry.isLive()) {
        totals.merge(
            entry.file().partition(), new PartitionTotals(entry, table), PartitionTotals::add);
      }
    }
    return totals.values();
  }

  private PartitionTotals add(PartitionTotals other) {
    other.sums.forEach((content, added) -> sums.merge(content, added, Sums::plus));
    if (other.lastUpdate != null
        && (lastUpdate == null
            || other.lastUpdate.timestampMillis() > lastUpdate.timestampMillis())) {
      lastUpdate = other.lastUpdate;
      partition = other.partition;
    }
    return this;
  }
}
