package io.serac.spark.vector;

import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Reads a file as column batches. */
public interface BatchReader extends AutoCloseable {
  /** Moves to the next batch, which is never empty. */
  boolean next();

  /** Valid until the next call of {@link #next}. */
  ColumnarBatch batch();

  /** The work done so far. */
  ReadCounts counts();

  @Override
  void close();
}
