package io.serac.spark.feed;

import com.google.common.collect.Iterators;
import io.serac.core.type.Bytes;
import io.serac.core.type.Type;
import io.serac.spark.read.ChainedReader;
import io.serac.spark.read.FileSource;
import io.serac.spark.read.RowFilter;
import io.serac.spark.vector.BatchReader;
import io.serac.spark.vector.Constants;
import io.serac.spark.vector.ReadCounts;
import java.util.Iterator;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Reads parts, on executors, as column batches.
 *
 * @param labels whether the change feed's columns follow the projected ones
 */
record PartReaders(FileSource source, Type.Struct projection, RowFilter filter, boolean labels)
    implements ChainedReader.Factory {
  @Override
  public Iterator<BatchReader> open(InputPartition task) {
    return Iterators.concat(
        Iterators.transform(((PartPlanner.Task) task).parts().iterator(), this::open));
  }

  /** No reader at all if no row of the part changed. */
  Iterator<BatchReader> open(Part part) {
    return part.open(source, projection, filter).stream()
        .map(rows -> labels ? new Labelled(rows, projection.fields().size(), part) : rows)
        .iterator();
  }

  private static final class Labelled implements BatchReader {
    private final BatchReader rows;
    private final int width;
    private final ColumnVector[] columns;
    private final ColumnarBatch batch;

    Labelled(BatchReader rows, int width, Part part) {
      this.rows = rows;
      this.width = width;
      String type = part.rows().isInsert() ? ChangesTable.INSERT : ChangesTable.DELETE;
      columns = new ColumnVector[width + ChangesTable.COLUMNS.size()];
      columns[width] = Constants.vector(ChangesTable.TYPE.type(), Bytes.utf8(type));
      columns[width + 1] = Constants.vector(ChangesTable.ORDINAL.type(), part.ordinal());
      columns[width + 2] = Constants.vector(ChangesTable.SNAPSHOT.type(), part.snapshotId());
      batch = new ColumnarBatch(columns);
    }

    @Override
    public boolean next() {
      if (!rows.next()) {
        return false;
      }
      ColumnarBatch read = rows.batch();
      for (int i = 0; i < width; i++) {
        columns[i] = read.column(i);
      }
      batch.setNumRows(read.numRows());
      return true;
    }

    @Override
    public ColumnarBatch batch() {
      return batch;
    }

    @Override
    public ReadCounts counts() {
      return rows.counts();
    }

    @Override
    public void close() {
      rows.close();
    }
  }
}
