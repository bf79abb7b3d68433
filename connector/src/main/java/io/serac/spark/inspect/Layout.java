package io.serac.spark.inspect;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.serac.core.codec.ManifestReader;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.PartitionField;
import io.serac.core.metadata.PartitionSpec;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;
import io.serac.core.storage.StorageErrors;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The little of a table's metadata that is needed to describe its files.
 *
 * @param leaves the schema's fields that can have statistics, under their dotted names, sorted
 * @param partitionTypes by spec id
 * @param unified the fields of all specs together
 */
record Layout(
    List<Field> leaves,
    Map<Integer, PartitionSpec> specs,
    Map<Integer, Type.Struct> partitionTypes,
    Type.Struct unified)
    implements Serializable {
  static Layout of(TableMetadata table) {
    Schema schema = table.schema();
    return new Layout(
        schema.allFields().stream()
            .filter(field -> !field.type().isNested() && field.type() != Type.Simple.VARIANT)
            .map(field -> Field.optional(field.id(), schema.nameOf(field.id()), field.type()))
            .sorted(Comparator.comparing(Field::name))
            .toList(),
        Map.copyOf(table.specs()),
        Map.copyOf(Maps.transformValues(table.specs(), spec -> table.partitionType(spec, schema))),
        table.unifiedPartitionType(schema));
  }

  Type.Struct partitionType(Manifest manifest) {
    Type.Struct type = partitionTypes.get(manifest.specId());
    if (type == null) {
      throw StorageErrors.corrupt(
          manifest.path(), "the table lacks its partition spec, " + manifest.specId());
    }
    return type;
  }

  List<ManifestEntry> entries(Storage storage, Manifest manifest, IntPredicate statsFields) {
    List<ManifestEntry> entries = new ArrayList<>();
    ManifestReader.read(storage, manifest, partitionType(manifest), statsFields, entries::add);
    return entries;
  }

  /** A partition's value for a field of {@link #unified}; null if its spec lacks the field. */
  @Nullable Object valueOf(Partition partition, Field field) {
    List<PartitionField> fields = requireNonNull(specs.get(partition.specId())).fields();
    int place = Lists.transform(fields, PartitionField::id).indexOf(field.id());
    return place < 0 ? null : partition.values().get(place);
  }

  /** The {@code partition} column, which a table that was never partitioned does not have. */
  <R> List<ViewColumn<R>> partitionColumn(Function<R, Partition> partition) {
    List<ViewColumn<R>> parts =
        unified.fields().stream()
            .map(
                field ->
                    ViewColumn.<R>optional(
                        field.name(),
                        field.type(),
                        source -> valueOf(partition.apply(source), field)))
            .toList();
    return parts.isEmpty() ? List.of() : List.of(ViewColumn.struct("partition", parts).notNull());
  }
}
