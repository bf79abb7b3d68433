package io.serac.spark.read;

import static java.util.Objects.requireNonNull;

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

/** Gives the batches of one reader after another. Only one of them is open at a time. */
public final class ChainedReader implements PartitionReader<ColumnarBatch> {
  private final Iterator<BatchReader> pending;
  private @Nullable BatchReader current;
  private ReadCounts finished = ReadCounts.NONE;

  /** Makes the readers of a scan's tasks, on executors. */
  public interface Factory extends PartitionReaderFactory {
    /** Opens each reader only when it is asked for. */
    Iterator<BatchReader> open(InputPartition task);

    @Override
    default boolean supportColumnarReads(InputPartition task) {
      return true;
    }

    @Override
    default PartitionReader<InternalRow> createReader(InputPartition task) {
      throw new UnsupportedOperationException("Every scan declares itself columnar");
    }

    @Override
    default PartitionReader<ColumnarBatch> createColumnarReader(InputPartition task) {
      return new ChainedReader(open(task));
    }
  }

  ChainedReader(Iterator<BatchReader> pending) {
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
