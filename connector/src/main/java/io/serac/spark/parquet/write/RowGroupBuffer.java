package io.serac.spark.parquet.write;

import com.google.common.collect.Lists;
import io.serac.core.type.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Gathers rows into columns, and decides where pages and row groups end. */
final class RowGroupBuffer implements AutoCloseable {
  /** Past this much in unencoded values, as in a very wide table, all pages end early. */
  private static final long MAX_PENDING_BYTES = 32 << 20;

  /** How far dictionaries may take a row group's memory beyond its size in the file. */
  private static final long MAX_OVERHEAD_BYTES = 64 << 20;

  private static final long MAX_BYTES_BETWEEN_REVIEWS = 128 << 10;

  /** About what the objects of a column weigh before it has a value. */
  private static final long EMPTY_COLUMN_BYTES = 1 << 10;

  private final ParquetSettings settings;
  private final PageEncoder encoder;
  private final List<ColumnWriter> columns;
  private final RowShredder shredder;
  private final long bytesBetweenReviews;
  private long rowCount;

  /** All pages end at multiples of the row limit, so that skipping one column's skips the rest. */
  private int rowsLeftInPage;

  private long unreviewedBytes;
  private long reviewedBytes;
  private long reviewedSize;
  private long chunkMemory;

  /** The arrays that gather pages never shrink, so the most that they have held counts. */
  private long peakPendingBytes;

  /** The bytes in the file for each byte gathered, as of the last review. */
  private double ratio = 1;

  RowGroupBuffer(Type.Struct schema, List<Leaf> leaves, ParquetSettings settings) {
    this.settings = settings;
    this.encoder = new PageEncoder(settings);
    this.columns = leaves.stream().map(leaf -> new ColumnWriter(leaf, settings, encoder)).toList();
    this.shredder = new RowShredder(schema, Lists.transform(columns, ColumnWriter::pending));
    this.bytesBetweenReviews =
        Math.min(
            MAX_BYTES_BETWEEN_REVIEWS,
            Math.min(settings.pageBytes(), settings.rowGroupBytes()) / 8);
    this.rowsLeftInPage = settings.pageRows();
  }

  /** Adds a row, and says whether the row group is now full. */
  boolean add(InternalRow row) throws IOException {
    unreviewedBytes += shredder.add(row);
    rowCount++;
    rowsLeftInPage--;
    return (rowsLeftInPage == 0 || unreviewedBytes >= bytesBetweenReviews) && review();
  }

  /** Adds the rows of a batch, and calls {@code whenFull} each time that the row group is. */
  void add(ColumnarBatch batch, Drain whenFull) throws IOException {
    for (int from = 0; from < batch.numRows(); ) {
      // About as many as come between two reviews of single rows, so pages end at like sizes.
      long fitting =
          rowCount == 0
              ? 1
              : 1 + bytesBetweenReviews * rowCount / Math.max(1, reviewedBytes + unreviewedBytes);
      int count = (int) Math.min(fitting, Math.min(rowsLeftInPage, batch.numRows() - from));
      unreviewedBytes += shredder.add(batch, from, from + count);
      rowCount += count;
      rowsLeftInPage -= count;
      from += count;
      if (review()) {
        whenFull.run();
      }
    }
  }

  interface Drain {
    void run() throws IOException;
  }

  /** Looks at every column's size, which would cost too much for each row. */
  private boolean review() throws IOException {
    long pendingBytes = 0;
    for (ColumnWriter column : columns) {
      pendingBytes += column.pending().memory();
    }
    boolean endsAllPages = rowsLeftInPage == 0 || pendingBytes >= MAX_PENDING_BYTES;
    peakPendingBytes = Math.max(peakPendingBytes, pendingBytes);
    chunkMemory = 0;
    reviewedSize = 0;
    for (ColumnWriter column : columns) {
      if (endsAllPages || column.pending().values().plainSize() >= settings.pageBytes()) {
        column.endPage(rowCount);
      }
      reviewedSize += column.estimatedSize();
      chunkMemory += column.chunkMemory();
    }
    if (endsAllPages) {
      rowsLeftInPage = settings.pageRows();
    }
    reviewedBytes += unreviewedBytes;
    unreviewedBytes = 0;
    ratio = (double) reviewedSize / reviewedBytes;
    return Math.max(reviewedSize, chunkMemory - MAX_OVERHEAD_BYTES) >= settings.rowGroupBytes();
  }

  long estimatedSize() {
    return reviewedSize + (long) (ratio * unreviewedBytes);
  }

  /** About the bytes of heap held. An array that doubles may be half empty. */
  long memory() {
    long gathered = 2 * (peakPendingBytes + unreviewedBytes);
    return EMPTY_COLUMN_BYTES * columns.size() + gathered + chunkMemory + encoder.memory();
  }

  /** Ends the row group, if it has any rows, and starts the next. */
  void drainTo(FileAssembler file) throws IOException {
    if (rowCount > 0) {
      file.append(rowCount, drain());
    }
  }

  /** Ends the row group, which must have rows, and gives a chunk for each column. */
  List<Chunk> drain() throws IOException {
    List<Chunk> chunks = new ArrayList<>();
    for (ColumnWriter column : columns) {
      chunks.add(column.endChunk(rowCount));
    }

    rowCount = 0;
    rowsLeftInPage = settings.pageRows();
    unreviewedBytes = 0;
    reviewedBytes = 0;
    reviewedSize = 0;
    chunkMemory = 0;
    return chunks;
  }

  @Override
  public void close() {
    encoder.close();
  }
}
