package io.serac.spark.feed;

import static java.util.Objects.requireNonNull;

import io.serac.core.type.Bytes;
import io.serac.core.type.Type;
import io.serac.spark.read.FileSource;
import io.serac.spark.read.RowFilter;
import io.serac.spark.vector.BatchReader;
import io.serac.spark.vector.Constants;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Reads parts, on executors, as column batches.
 *
 * @param labels whether the change feed's columns follow the projected ones
 */
record PartReaders(FileSource source, Type.Struct projection, RowFilter filter, boolean labels)
    implements PartitionReaderFactory {
  @Override
  public boolean supportColumnarReads(InputPartition partition) {
    return true;
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition partition) {
    throw new UnsupportedOperationException("The change feed and streams are columnar");
  }

  @Override
  public Reader createColumnarReader(InputPartition partition) {
    return new Reader(((PartPlanner.Task) partition).parts().iterator());
  }

  final class Reader implements PartitionReader<ColumnarBatch> {
    private final int width = projection.fields().size();
    private final ColumnVector[] columns =
        new ColumnVector[width + (labels ? ChangesTable.COLUMNS.size() : 0)];
    private final ColumnarBatch batch = new ColumnarBatch(columns);
    private final Iterator<Part> pending;
    private @Nullable Part part;
    private @Nullable BatchReader current;

    private Reader(Iterator<Part> pending) {
      this.pending = pending;
    }

    @Override
    public boolean next() {
      while (current == null || !current.next()) {
        close();
        if (!pending.hasNext()) {
          return false;
        }
        part = pending.next();
        current = part.open(source, projection, filter).orElse(null);
        if (labels) {
          label(part);
        }
      }
      ColumnarBatch read = current.batch();
      for (int i = 0; i < width; i++) {
        columns[i] = read.column(i);
      }
      batch.setNumRows(read.numRows());
      return true;
    }

    private void label(Part next) {
      String type = next.rows().isInsert() ? ChangesTable.INSERT : ChangesTable.DELETE;
      columns[width] = Constants.vector(ChangesTable.TYPE.type(), Bytes.utf8(type));
      columns[width + 1] = Constants.vector(ChangesTable.ORDINAL.type(), next.ordinal());
      columns[width + 2] = Constants.vector(ChangesTable.SNAPSHOT.type(), next.snapshotId());
    }

    @Override
    public ColumnarBatch get() {
      return batch;
    }

    /** The part that the present batch is of. */
    Part part() {
      return requireNonNull(part);
    }

    @Override
    public void close() {
      BatchReader open = current;
      current = null;
      if (open != null) {
        open.close();
      }
    }
  }
}
