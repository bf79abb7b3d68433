package io.serac.spark.feed;

import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Filter;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.spark.convert.SparkFilters;
import io.serac.spark.convert.SparkTypes;
import io.serac.spark.read.FileSource;
import io.serac.spark.read.MetadataColumns;
import io.serac.spark.read.ReadOptionNames;
import io.serac.spark.source.LoadedTable;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** {@code t.changes}: the rows that each commit inserted and deleted. */
public record ChangesTable(LoadedTable table) implements SupportsRead {
  public static final String SUFFIX = "changes";

  /** Iceberg's columns, with the ids that the spec reserves for them. */
  public static final Field TYPE = Field.required(2147483543, "_change_type", Type.Simple.STRING);

  public static final Field ORDINAL =
      Field.optional(2147483542, "_change_ordinal", Type.Simple.INT);
  static final Field SNAPSHOT = Field.optional(2147483541, "_commit_snapshot_id", Type.Simple.LONG);
  static final List<Field> COLUMNS = List.of(TYPE, ORDINAL, SNAPSHOT);

  public static final String INSERT = "INSERT";
  public static final String DELETE = "DELETE";

  public ChangesTable {
    for (Field column : table.schema().columns()) {
      if (isChangeColumn(column.name())) {
        throw ErrorCode.INVALID_SCHEMA.error(
            "%s has a column %s, and its change feed needs that name. Rename the column.",
            table.name(), column.name());
      }
    }
  }

  private static boolean isChangeColumn(String name) {
    return COLUMNS.stream().anyMatch(column -> column.name().equalsIgnoreCase(name));
  }

  static StructType withChangeColumns(Type.Struct row) {
    return SparkTypes.toSpark(row.plus(TYPE, ORDINAL, SNAPSHOT));
  }

  @Override
  public String name() {
    return table.name() + "." + SUFFIX;
  }

  @Override
  public Column[] columns() {
    return Stream.of(withChangeColumns(table.schema().struct()).fields())
        .map(field -> Column.create(field.name(), field.dataType(), field.nullable()))
        .toArray(Column[]::new);
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ, TableCapability.MICRO_BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    ReadOptionNames.check(options);
    return new Builder(table, options);
  }

  @Override
  public String toString() {
    return name();
  }

  private static final class Builder
      implements SupportsPushDownV2Filters, SupportsPushDownRequiredColumns {
    private final LoadedTable table;
    private final CaseInsensitiveStringMap options;
    private Type.Struct projection;
    private Predicate[] pushed = {};

    Builder(LoadedTable table, CaseInsensitiveStringMap options) {
      this.table = table;
      this.options = options;
      this.projection = table.schema().struct();
    }

    /**
     * Spark must keep every predicate. A copied row whose twin was skipped passes for a change, but
     * fails the filter as its twin did.
     */
    @Override
    public Predicate[] pushPredicates(Predicate[] predicates) {
      pushed =
          Stream.of(predicates)
              .filter(
                  each ->
                      !SparkFilters.bind(table.schema(), each).filter().equals(Filter.allRows()))
              .toArray(Predicate[]::new);
      return predicates;
    }

    @Override
    public Predicate[] pushedPredicates() {
      return pushed;
    }

    @Override
    public void pruneColumns(StructType wanted) {
      StructField[] own =
          Stream.of(wanted.fields())
              .filter(field -> !isChangeColumn(field.name()))
              .toArray(StructField[]::new);
      projection = MetadataColumns.project(table, new StructType(own));
    }

    @Override
    public Scan build() {
      FileSource.checkReadable(projection);
      return new ChangesScan(
          table, options, projection, SparkFilters.bind(table.schema(), pushed).filter());
    }
  }
}
