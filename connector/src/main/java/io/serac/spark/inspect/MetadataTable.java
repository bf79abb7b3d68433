package io.serac.spark.inspect;

import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** A read-only table with fixed columns, whose scan computes only those that a query needs. */
record MetadataTable(String name, StructType schema, Function<StructType, Scan> scanOf)
    implements SupportsRead {
  /** A table small enough to be computed on the driver. */
  static <R> MetadataTable onDriver(
      String name, List<ViewColumn<R>> columns, Supplier<Stream<R>> sources) {
    return new MetadataTable(
        name,
        ViewColumn.schemaOf(columns),
        wanted -> new DriverScan<>(name, ViewColumn.select(columns, wanted), sources));
  }

  /** A table that tasks compute, each from some of the items. */
  static <I extends Serializable, R> MetadataTable inTasks(
      String name, TaskScan.View<I, R> view, Supplier<List<I>> items) {
    return new MetadataTable(
        name,
        ViewColumn.schemaOf(view.columns()),
        wanted -> new TaskScan<>(name, view, wanted, items));
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return new SupportsPushDownRequiredColumns() {
      private StructType wanted = schema;

      @Override
      public void pruneColumns(StructType required) {
        wanted = required;
      }

      @Override
      public Scan build() {
        return scanOf.apply(wanted);
      }
    };
  }

  @Override
  public String toString() {
    return name;
  }

  private record DriverScan<R>(
      String description, List<ViewColumn<R>> columns, Supplier<Stream<R>> sources)
      implements LocalScan {
    @Override
    public StructType readSchema() {
      return ViewColumn.schemaOf(columns);
    }

    @Override
    public InternalRow[] rows() {
      return sources
          .get()
          .map(source -> ViewColumn.rowOf(columns, source))
          .toArray(InternalRow[]::new);
    }
  }
}
