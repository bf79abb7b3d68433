package io.serac.spark.inspect;

import com.google.common.base.Suppliers;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.types.StructType;

/** Scans a metadata table in tasks, each of which gets a group of items, such as manifests. */
final class TaskScan<I extends Serializable, R> implements Scan, Batch {
  private static final long TASK_BYTES = 8 << 20;

  /** What opening a file counts for, which caps the number of small files in a task. */
  private static final long OPEN_COST = 64 << 10;

  private final String name;
  private final Readers<I, R> readers;
  private final Supplier<List<InputPartition>> tasks;

  /** All that a task must know of a table. It holds no snapshots, and builds its columns anew. */
  interface View<I, R> extends Serializable {
    List<ViewColumn<R>> columns();

    long sizeInBytes(I item);

    /** An item's rows, with as much in them as the selected columns need. The caller closes it. */
    Stream<R> read(I item, List<ViewColumn<R>> selected);
  }

  TaskScan(String name, View<I, R> view, StructType wanted, Supplier<List<I>> items) {
    this.name = name;
    this.readers = new Readers<>(view, wanted);
    this.tasks = Suppliers.memoize(() -> group(view, items.get()));
  }

  private static <I> List<InputPartition> group(View<I, ?> view, List<I> items) {
    List<InputPartition> groups = new ArrayList<>();
    int start = 0;
    long bytes = 0;
    for (int end = 1; end <= items.size(); end++) {
      bytes += OPEN_COST + view.sizeInBytes(items.get(end - 1));
      if (bytes >= TASK_BYTES || end == items.size()) {
        groups.add(new Group<>(List.copyOf(items.subList(start, end))));
        start = end;
        bytes = 0;
      }
    }
    return groups;
  }

  @Override
  public StructType readSchema() {
    return ViewColumn.schemaOf(readers.selected());
  }

  @Override
  public String description() {
    return name;
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.UNSUPPORTED;
  }

  @Override
  public InputPartition[] planInputPartitions() {
    return tasks.get().toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return readers;
  }

  private record Group<I>(List<I> items) implements InputPartition {}

  private record Readers<I, R>(View<I, R> view, StructType wanted)
      implements PartitionReaderFactory {
    List<ViewColumn<R>> selected() {
      return ViewColumn.select(view.columns(), wanted);
    }

    @Override
    @SuppressWarnings("unchecked") // Spark hands back the groups that this scan planned
    public PartitionReader<InternalRow> createReader(InputPartition group) {
      return new Reader<>(view, selected(), ((Group<I>) group).items().iterator());
    }
  }

  private static final class Reader<I, R> implements PartitionReader<InternalRow> {
    private final View<I, R> view;
    private final List<ViewColumn<R>> columns;
    private final Iterator<I> items;
    private Stream<R> open = Stream.empty();
    private Iterator<R> sources = Collections.emptyIterator();
    private InternalRow row = InternalRow.empty();

    Reader(View<I, R> view, List<ViewColumn<R>> columns, Iterator<I> items) {
      this.view = view;
      this.columns = columns;
      this.items = items;
    }

    @Override
    public boolean next() {
      while (!sources.hasNext()) {
        if (!items.hasNext()) {
          return false;
        }
        open.close();
        open = view.read(items.next(), columns);
        sources = open.iterator();
      }
      row = ViewColumn.rowOf(columns, sources.next());
      return true;
    }

    @Override
    public InternalRow get() {
      return row;
    }

    @Override
    public void close() {
      open.close();
    }
  }
}
