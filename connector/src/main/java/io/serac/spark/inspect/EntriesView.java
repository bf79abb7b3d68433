package io.serac.spark.inspect;

import static io.serac.core.type.Type.Simple.BINARY;
import static io.serac.core.type.Type.Simple.INT;
import static io.serac.core.type.Type.Simple.LONG;
import static io.serac.core.type.Type.Simple.STRING;
import static io.serac.spark.inspect.ViewColumn.optional;
import static io.serac.spark.inspect.ViewColumn.required;

import com.google.common.collect.ImmutableList;
import io.serac.core.codec.ManifestWriter;
import io.serac.core.metadata.ColumnStats;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import io.serac.spark.storage.SparkStorage;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables with a row for each entry of some manifests.
 *
 * @param liveFilesOnly whether it is a {@code files} table, rather than an {@code entries} table
 */
record EntriesView(SparkStorage storage, Layout layout, boolean liveFilesOnly)
    implements TaskScan.View<Manifest, ManifestEntry> {
  @Override
  public List<ViewColumn<ManifestEntry>> columns() {
    ViewColumn<ManifestEntry> metrics =
        ViewColumn.struct(
            "readable_metrics", layout.leaves().stream().map(EntriesView::metricsOf).toList());
    if (liveFilesOnly) {
      return Stream.concat(fileColumns().stream(), Stream.of(metrics)).toList();
    }
    return List.of(
        required("status", INT, entry -> ManifestWriter.codeOf(entry.status())),
        optional("snapshot_id", LONG, ManifestEntry::snapshotId),
        optional("sequence_number", LONG, ManifestEntry::dataSequenceNumber),
        optional("file_sequence_number", LONG, ManifestEntry::fileSequenceNumber),
        ViewColumn.struct("data_file", fileColumns()).notNull(),
        metrics);
  }

  @Override
  public long sizeInBytes(Manifest manifest) {
    return manifest.length();
  }

  @Override
  public Stream<ManifestEntry> read(Manifest manifest, List<ViewColumn<ManifestEntry>> selected) {
    IntPredicate statsFields =
        id -> selected.stream().anyMatch(column -> column.statsFields().test(id));
    return layout.entries(storage, manifest, statsFields).stream()
        .filter(entry -> entry.isLive() || !liveFilesOnly);
  }

  private List<ViewColumn<ManifestEntry>> fileColumns() {
    return ImmutableList.<ViewColumn<ManifestEntry>>builder()
        .add(ofFile("content", INT, file -> ManifestWriter.codeOf(file.content())))
        .add(ofFile("file_path", STRING, ContentFile::path).notNull())
        .add(ofFile("file_format", STRING, file -> file.format().name()).notNull())
        .add(ofFile("spec_id", INT, file -> file.partition().specId()))
        .addAll(layout.partitionColumn(entry -> entry.file().partition()))
        .add(ofFile("record_count", LONG, ContentFile::recordCount).notNull())
        .add(ofFile("file_size_in_bytes", LONG, ContentFile::sizeInBytes).notNull())
        .add(byColumn("column_sizes", LONG, ColumnStats::sizeInBytes))
        .add(byColumn("value_counts", LONG, ColumnStats::valueCount))
        .add(byColumn("null_value_counts", LONG, ColumnStats::nullCount))
        .add(byColumn("nan_value_counts", LONG, ColumnStats::nanCount))
        .add(byColumn("lower_bounds", BINARY, ColumnStats::lower))
        .add(byColumn("upper_bounds", BINARY, ColumnStats::upper))
        .add(ofFile("key_metadata", BINARY, ContentFile::keyMetadata))
        .add(list("split_offsets", LONG, ContentFile::splitOffsets))
        .add(list("equality_ids", INT, file -> file.deletes().equalityIds()))
        .add(ofFile("sort_order_id", INT, ContentFile::sortOrderId))
        .add(ofFile("first_row_id", LONG, ContentFile::firstRowId))
        .add(ofFile("referenced_data_file", STRING, file -> file.deletes().referencedDataFile()))
        .add(ofFile("content_offset", LONG, file -> file.deletes().vectorOffset()))
        .add(ofFile("content_size_in_bytes", LONG, file -> file.deletes().vectorLength()))
        .build();
  }

  private static ViewColumn<ManifestEntry> ofFile(
      String name, Type type, Function<ContentFile, @Nullable Object> value) {
    return optional(name, type, entry -> value.apply(entry.file()));
  }

  private static ViewColumn<ManifestEntry> list(
      String name, Type element, Function<ContentFile, List<?>> values) {
    return ofFile(
        name,
        new Type.ListOf(1, element, true),
        file -> values.apply(file).isEmpty() ? null : values.apply(file));
  }

  private static ViewColumn<ManifestEntry> byColumn(
      String name, Type type, Function<ColumnStats, @Nullable Object> statistic) {
    return ofFile(
            name,
            new Type.MapOf(1, INT, 2, type, true),
            file -> ManifestWriter.byColumn(file, statistic))
        .showingStatsOf(id -> true);
  }

  private static ViewColumn<ManifestEntry> metricsOf(Field leaf) {
    Type type = leaf.type();
    return ViewColumn.struct(
        leaf.name(),
        List.of(
            metric(leaf, "column_size", LONG, ColumnStats::sizeInBytes),
            metric(leaf, "value_count", LONG, ColumnStats::valueCount),
            metric(leaf, "null_value_count", LONG, ColumnStats::nullCount),
            metric(leaf, "nan_value_count", LONG, ColumnStats::nanCount),
            metric(leaf, "lower_bound", type, stats -> Values.decode(type, stats.lower())),
            metric(leaf, "upper_bound", type, stats -> Values.decode(type, stats.upper()))));
  }

  private static ViewColumn<ManifestEntry> metric(
      Field leaf, String name, Type type, Function<ColumnStats, @Nullable Object> statistic) {
    return ofFile(
            name,
            type,
            file -> Optional.ofNullable(file.stats().get(leaf.id())).map(statistic).orElse(null))
        .showingStatsOf(id -> id == leaf.id());
  }
}
