package io.serac.spark.inspect;

import static io.serac.core.type.Type.Simple.BINARY;
import static io.serac.core.type.Type.Simple.BOOLEAN;
import static io.serac.core.type.Type.Simple.INT;
import static io.serac.core.type.Type.Simple.LONG;
import static io.serac.core.type.Type.Simple.STRING;
import static io.serac.spark.inspect.ViewColumn.optional;
import static io.serac.spark.inspect.ViewColumn.required;
import static java.util.Objects.requireNonNull;

import io.serac.core.codec.ManifestLists;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.Manifest.Counts;
import io.serac.core.metadata.PartitionField;
import io.serac.core.metadata.Snapshot;
import io.serac.core.transform.PartitionText;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import io.serac.spark.storage.SparkStorage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code manifests} and {@code all_manifests} tables: a row for each manifest of each snapshot.
 *
 * @param ofAll whether it is the latter, which has two more columns and fewer that are required
 */
record ManifestsView(SparkStorage storage, Layout layout, boolean ofAll)
    implements TaskScan.View<Snapshot, ManifestsView.Listed> {
  private static final Field CONTAINS_NULL = Field.required(1, "contains_null", BOOLEAN);
  private static final Field CONTAINS_NAN = Field.optional(2, "contains_nan", BOOLEAN);
  private static final Field LOWER = Field.optional(3, "lower_bound", STRING);
  private static final Field UPPER = Field.optional(4, "upper_bound", STRING);

  record Listed(Snapshot snapshot, Manifest manifest, Counts counts) {}

  @Override
  public List<ViewColumn<Listed>> columns() {
    Type summary = Type.Struct.of(CONTAINS_NULL, CONTAINS_NAN.withRequired(ofAll), LOWER, UPPER);
    List<ViewColumn<Listed>> columns =
        new ArrayList<>(
            List.of(
                required("content", INT, row -> row.manifest().holdsDeletes() ? 1 : 0),
                required("path", STRING, row -> row.manifest().path()),
                required("length", LONG, row -> row.manifest().length()),
                lax("partition_spec_id", INT, row -> row.manifest().specId()),
                lax("added_snapshot_id", LONG, row -> row.manifest().addedSnapshotId()),
                lax("added_data_files_count", INT, count(false, Counts::addedFiles)),
                lax("existing_data_files_count", INT, count(false, Counts::existingFiles)),
                lax("deleted_data_files_count", INT, count(false, Counts::deletedFiles)),
                required("added_delete_files_count", INT, count(true, Counts::addedFiles)),
                required("existing_delete_files_count", INT, count(true, Counts::existingFiles)),
                required("deleted_delete_files_count", INT, count(true, Counts::deletedFiles)),
                lax(
                    "partition_summaries",
                    new Type.ListOf(5, summary, true),
                    row -> summariesOf(row.manifest()))));
    if (ofAll) {
      columns.add(required("reference_snapshot_id", LONG, row -> row.snapshot().id()));
      columns.add(optional("key_metadata", BINARY, row -> row.manifest().keyMetadata()));
    }
    return columns;
  }

  /** A manifest list's size is not recorded. */
  @Override
  public long sizeInBytes(Snapshot snapshot) {
    return 0;
  }

  @Override
  public Stream<Listed> read(Snapshot snapshot, List<ViewColumn<Listed>> selected) {
    return ManifestLists.read(storage, snapshot).stream()
        .map(manifest -> new Listed(snapshot, manifest, countsOf(manifest)));
  }

  private Counts countsOf(Manifest manifest) {
    Counts recorded = manifest.counts();
    return recorded != null
        ? recorded
        : Manifest.Counts.of(layout.entries(storage, manifest, id -> false));
  }

  private ViewColumn<Listed> lax(String name, Type type, Function<Listed, @Nullable Object> value) {
    return ofAll ? optional(name, type, value) : required(name, type, value);
  }

  private static Function<Listed, @Nullable Object> count(
      boolean ofDeletes, Function<Counts, Integer> count) {
    return row -> row.manifest().holdsDeletes() == ofDeletes ? count.apply(row.counts()) : 0;
  }

  private List<Map<Integer, Object>> summariesOf(Manifest manifest) {
    List<Field> typed = layout.partitionType(manifest).fields();
    List<PartitionField> fields = requireNonNull(layout.specs().get(manifest.specId())).fields();
    List<Map<Integer, Object>> summaries = new ArrayList<>();
    for (int i = 0; i < Math.min(fields.size(), manifest.partitions().size()); i++) {
      Manifest.FieldSummary summary = manifest.partitions().get(i);
      Type type = typed.get(i).type();
      summaries.add(
          Map.of(
              CONTAINS_NULL.id(), summary.containsNull(),
              CONTAINS_NAN.id(), summary.range(type).mayHaveNaN(),
              LOWER.id(), describe(fields.get(i), type, summary.lower()),
              UPPER.id(), describe(fields.get(i), type, summary.upper())));
    }
    return summaries;
  }

  private static Bytes describe(PartitionField field, Type type, @Nullable Bytes bound) {
    return Bytes.utf8(PartitionText.of(field.transform(), type, Values.decode(type, bound)));
  }
}
