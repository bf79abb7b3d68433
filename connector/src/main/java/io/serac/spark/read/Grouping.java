package io.serac.spark.read;

import io.serac.core.metadata.PartitionField;
import io.serac.core.metadata.PartitionSpec;
import io.serac.core.scan.PlannedFile;
import io.serac.core.type.ReservedFields;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.spark.convert.SparkTransforms;
import io.serac.spark.convert.SparkValues;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.source.Setting;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.read.partitioning.KeyGroupedPartitioning;
import org.apache.spark.sql.connector.read.partitioning.Partitioning;
import org.jspecify.annotations.Nullable;

/**
 * The partition fields by which a scan keeps its tasks apart, so that Spark can join or aggregate
 * on them without a shuffle.
 */
record Grouping(LoadedTable table, List<PartitionField> fields) {

  /** The fields that all the files have, and whose columns the scan reads. */
  static Grouping of(ScanSpec spec, List<PlannedFile> files) {
    LoadedTable table = spec.table();
    if (files.isEmpty() || !Setting.fromSession(ReadOptions.KEEP_PARTITIONS)) {
      return new Grouping(table, List.of());
    }
    List<PartitionSpec> specs =
        files.stream()
            .map(file -> file.file().partition().specId())
            .distinct()
            .map(table.metadata()::spec)
            .toList();
    Schema read =
        new Schema(
            0,
            new Type.Struct(
                spec.projection().fields().stream()
                    .filter(field -> !ReservedFields.isReserved(field.id()))
                    .toList()),
            Set.of());
    return new Grouping(
        table,
        specs.get(0).fields().stream()
            .filter(
                field ->
                    read.find(field.sourceId())
                        .filter(source -> groupsAsSparkDoes(field, source.type()))
                        .isPresent())
            .filter(
                field ->
                    specs.stream()
                        .allMatch(
                            other -> other.fields().stream().anyMatch(each -> isSame(field, each))))
            .toList());
  }

  /** The two zeros are separate partitions, but one join key. */
  private static boolean groupsAsSparkDoes(PartitionField field, Type source) {
    return SparkTransforms.isComputable(field.transform(), source) && !source.isFloatingPoint();
  }

  private static boolean isSame(PartitionField left, PartitionField right) {
    return left.id() == right.id()
        && left.sourceId() == right.sourceId()
        && left.transform().equals(right.transform());
  }

  boolean isNone() {
    return fields.isEmpty();
  }

  Partitioning partitioning(int tasks) {
    return new KeyGroupedPartitioning(
        fields.stream()
            .map(
                field ->
                    SparkTransforms.toSpark(table.schema(), field.sourceId(), field.transform()))
            .toArray(Expression[]::new),
        tasks);
  }

  Map<List<@Nullable Object>, List<PlannedFile>> group(List<PlannedFile> files) {
    Map<List<@Nullable Object>, List<PlannedFile>> groups = new LinkedHashMap<>();
    for (PlannedFile file : files) {
      Map<Integer, @Nullable Object> values = table.metadata().valuesById(file.file().partition());
      List<@Nullable Object> key = new ArrayList<>();
      fields.forEach(field -> key.add(values.get(field.id())));
      groups.computeIfAbsent(key, absent -> new ArrayList<>()).add(file);
    }
    return groups;
  }

  InternalRow toRow(List<@Nullable Object> key) {
    GenericInternalRow row = new GenericInternalRow(key.size());
    for (int i = 0; i < key.size(); i++) {
      Type source = table.schema().field(fields.get(i).sourceId()).type();
      row.update(i, SparkValues.toSpark(fields.get(i).transform().resultType(source), key.get(i)));
    }
    return row;
  }
}
