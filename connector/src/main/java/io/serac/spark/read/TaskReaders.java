package io.serac.spark.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterators;
import io.serac.core.metadata.Positions;
import io.serac.core.scan.Split;
import io.serac.core.type.Type;
import io.serac.spark.vector.BatchReader;
import io.serac.spark.vector.ReadCounts;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Reads a scan's tasks, on executors, as column batches. */
record TaskReaders(FileSource source, Type.Struct projection, RowFilter filter)
    implements PartitionReaderFactory {

  @Override
  public boolean supportColumnarReads(InputPartition partition) {
    return true;
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition partition) {
    throw new UnsupportedOperationException("Every scan declares itself columnar");
  }

  @Override
  public Reader createColumnarReader(InputPartition partition) {
    ReadTask task = (ReadTask) partition;
    RowFilter applied = requireNonNullElse(task.narrowed(), filter);
    return new Reader(
        Iterators.transform(
            task.splits().iterator(),
            split -> new SplitReader(source, split, projection, applied, skipped(task, split))));
  }

  private static Positions skipped(ReadTask task, Split split) {
    Positions only = task.indexed().get(split.file().path());
    return only == null ? new Positions() : only.complement(0, split.file().file().recordCount());
  }

  static final class Reader implements PartitionReader<ColumnarBatch> {
    private final Iterator<BatchReader> pending;
    private @Nullable BatchReader current;
    private ReadCounts finished = ReadCounts.NONE;

    Reader(Iterator<BatchReader> pending) {
      this.pending = pending;
    }

    @Override
    public boolean next() {
      while (current == null || !current.next()) {
        close();
        if (!pending.hasNext()) {
          return false;
        }
        current = pending.next();
      }
      return true;
    }

    @Override
    public ColumnarBatch get() {
      return requireNonNull(current).batch();
    }

    @Override
    public CustomTaskMetric[] currentMetricsValues() {
      return ScanMetrics.ofTask(current == null ? finished : finished.plus(current.counts()));
    }

    @Override
    public void close() {
      BatchReader open = current;
      if (open != null) {
        current = null;
        finished = finished.plus(open.counts());
        open.close();
      }
    }
  }
}
