package io.serac.spark.feed;

import com.google.common.base.Suppliers;
import io.serac.core.feed.Changes;
import io.serac.core.filter.Filter;
import io.serac.core.filter.FilterText;
import io.serac.core.type.Type;
import io.serac.spark.read.FeedOptions;
import io.serac.spark.read.FileSource;
import io.serac.spark.read.RowFilter;
import io.serac.spark.source.LoadedTable;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** A scan of a table's changes. Spark asks for its tasks many times; they are planned once. */
final class ChangesScan implements Scan, Batch {
  private final LoadedTable table;
  private final CaseInsensitiveStringMap options;
  private final Type.Struct projection;
  private final Filter filter;
  private final Supplier<InputPartition[]> tasks = Suppliers.memoize(this::planTasks);

  ChangesScan(
      LoadedTable table, CaseInsensitiveStringMap options, Type.Struct projection, Filter filter) {
    this.table = table;
    this.options = options;
    this.projection = projection;
    this.filter = filter;
  }

  @Override
  public StructType readSchema() {
    return ChangesTable.withChangeColumns(projection);
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public MicroBatchStream toMicroBatchStream(String checkpoint) {
    return new TableStream(table, options, true);
  }

  @Override
  public InputPartition[] planInputPartitions() {
    return tasks.get();
  }

  private InputPartition[] planTasks() {
    List<Changes> changes =
        ChangeRanges.steps(table, options).stream()
            .map(step -> step.changes(table.planner(), filter))
            .toList();
    PartPlanner planner = new PartPlanner(table, options, filter);
    return planner.tasks(planner.parts(changes, FeedOptions.NET_CHANGES.from(options)));
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return new PartReaders(
        FileSource.of(table, options), projection, RowFilter.of(table.schema(), filter), true);
  }

  @Override
  public String description() {
    return "filter=" + FilterText.of(filter, table.schema());
  }
}
