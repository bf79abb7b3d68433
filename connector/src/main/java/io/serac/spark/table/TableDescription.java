package io.serac.spark.table;

import static java.util.stream.Collectors.joining;

import io.serac.core.define.CheckConstraint;
import io.serac.core.define.TableChanges;
import io.serac.core.metadata.SortOrder;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.option.TableProperties;
import io.serac.core.type.Schema;
import io.serac.spark.convert.ColumnDefaults;
import io.serac.spark.convert.SparkTransforms;
import io.serac.spark.convert.SparkTypes;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.constraints.Constraint;
import org.apache.spark.sql.connector.expressions.Transform;

/** A table's definition in Spark's terms, for analysis, DESCRIBE and SHOW CREATE TABLE. */
public final class TableDescription {
  private TableDescription() {}

  public static Column[] columns(Schema schema) {
    return schema.columns().stream()
        .map(
            field ->
                Column.create(
                    field.name(),
                    SparkTypes.toSpark(field.type()),
                    !field.required(),
                    field.doc(),
                    ColumnDefaults.toSpark(field),
                    null))
        .toArray(Column[]::new);
  }

  /** The present partition fields whose columns are in {@code schema}, which may be a past one. */
  public static Transform[] partitioning(TableMetadata table, Schema schema) {
    return table.spec().fields().stream()
        .filter(field -> !field.isDropped() && schema.find(field.sourceId()).isPresent())
        .map(field -> SparkTransforms.toSpark(schema, field.sourceId(), field.transform()))
        .toArray(Transform[]::new);
  }

  /** The stored properties, less the constraints, and those that describe the table's state. */
  public static Map<String, String> properties(TableMetadata table) {
    Map<String, String> shown = new TreeMap<>(table.properties());
    shown.keySet().removeAll(TableChanges.DERIVED_PROPERTIES);
    shown.keySet().removeIf(key -> key.startsWith(TableProperties.CONSTRAINTS.key()));
    shown.put(TableCatalog.PROP_PROVIDER, "iceberg");
    shown.put(TableCatalog.PROP_LOCATION, table.location());
    shown.put("format", "iceberg/" + shown.getOrDefault("write.format.default", "parquet"));
    shown.put(TableProperties.FORMAT_VERSION.key(), String.valueOf(table.formatVersion()));
    shown.put(
        "current-snapshot-id",
        table.currentSnapshot().map(snapshot -> String.valueOf(snapshot.id())).orElse("none"));
    Schema schema = table.schema();
    if (table.sortOrder().isSorted()) {
      shown.put(
          "sort-order",
          table.sortOrder().keys().stream()
              .map(key -> describe(key, schema))
              .collect(joining(", ")));
    }
    if (!schema.identifierIds().isEmpty()) {
      shown.put(
          "identifier-fields",
          schema.identifierIds().stream().map(schema::nameOf).collect(joining(",", "[", "]")));
    }
    return shown;
  }

  private static String describe(SortOrder.Key key, Schema schema) {
    return SparkTransforms.toSpark(schema, key.sourceId(), key.transform()).describe()
        + (key.ascending() ? " ASC" : " DESC")
        + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
  }

  /** Unvalidated, because other engines write to the table without checking them. */
  public static Constraint[] constraints(TableMetadata table) {
    return CheckConstraint.in(table.properties()).stream()
        .map(check -> Constraint.check(check.name()).predicateSql(check.sql()).build())
        .toArray(Constraint[]::new);
  }
}
