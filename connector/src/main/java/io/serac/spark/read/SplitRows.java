package io.serac.spark.read;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import io.serac.core.metadata.Positions;
import io.serac.core.scan.Split;
import io.serac.core.type.Type;
import io.serac.spark.vector.BatchReader;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * The live rows of some splits. A row is valid until the next is asked for. A task's end closes it.
 */
public final class SplitRows extends AbstractIterator<InternalRow> implements AutoCloseable {
  private final ChainedReader batches;
  private Iterator<InternalRow> rows = Collections.emptyIterator();

  public SplitRows(FileSource source, List<Split> splits, Type.Struct projection) {
    this(
        Iterators.transform(
            splits.iterator(),
            split -> new SplitReader(source, split, projection, RowFilter.NONE, new Positions())));
  }

  public SplitRows(Iterator<BatchReader> readers) {
    batches = new ChainedReader(readers);
    TaskContext task = TaskContext.get();
    if (task != null) {
      task.addTaskCompletionListener((TaskCompletionListener) ended -> close());
    }
  }

  @Override
  public void close() {
    batches.close();
  }

  @Override
  protected @Nullable InternalRow computeNext() {
    while (!rows.hasNext()) {
      if (!batches.next()) {
        return endOfData();
      }
      rows = batches.get().rowIterator();
    }
    return rows.next();
  }
}
