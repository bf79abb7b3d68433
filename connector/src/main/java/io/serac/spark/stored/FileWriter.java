package io.serac.spark.stored;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Writes one data or delete file from Spark's rows. It is for one thread at a time. */
public interface FileWriter extends AutoCloseable {
  /** Copies a row. After a failure the writer can only be closed. */
  void write(InternalRow row);

  /** Copies the rows of a batch that has the same fields. */
  default void write(ColumnarBatch batch) {
    batch.rowIterator().forEachRemaining(this::write);
  }

  /**
   * About the length that the file would have if it were finished now. Cheap enough for each row.
   */
  long estimatedLength();

  /** About the bytes of heap that finishing the file would free. Cheap enough for each row. */
  long memory();

  /** Completes the file and makes it durable. */
  WrittenFile finish();

  /** Releases all memory, and deletes the file unless it was finished. */
  @Override
  void close();
}
