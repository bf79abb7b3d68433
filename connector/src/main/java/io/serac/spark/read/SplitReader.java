package io.serac.spark.read;

import static java.util.Objects.requireNonNull;

import io.serac.core.metadata.Partition;
import io.serac.core.metadata.Positions;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Split;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.ReservedFields;
import io.serac.core.type.Type;
import io.serac.spark.convert.SparkTypes;
import io.serac.spark.vector.BatchReader;
import io.serac.spark.vector.Constants;
import io.serac.spark.vector.ReadCounts;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Reads the live rows of one split, and adds the metadata columns that the file does not store. */
public final class SplitReader implements BatchReader {
  private final PlannedFile file;
  private final List<Field> wanted;
  private final List<Field> stored;

  /** For each wanted field, its place among the stored ones, or -1. */
  private final int[] sources;

  private final Positions deleted;
  private final BatchReader reader;
  private final ColumnVector[] columns;
  private final ColumnarBatch batch;

  /**
   * Opens a split.
   *
   * @param alsoDeleted positions to treat as deleted, beside those that the table records
   */
  public SplitReader(
      FileSource source,
      Split split,
      Type.Struct projection,
      RowFilter filter,
      Positions alsoDeleted) {
    file = split.file();
    wanted = projection.fields();
    columns = new ColumnVector[wanted.size()];
    batch = new ColumnarBatch(columns);
    Set<Field> needed = new LinkedHashSet<>();
    for (int i = 0; i < columns.length; i++) {
      Field field = wanted.get(i);
      if (field.equals(ReservedFields.FILE)) {
        columns[i] = Constants.vector(field.type(), Bytes.utf8(file.path()));
      } else if (field.equals(ReservedFields.SPEC_ID)) {
        columns[i] = Constants.vector(field.type(), file.file().partition().specId());
      } else if (field.id() == ReservedFields.PARTITION_ID) {
        Partition partition = file.file().partition();
        boolean isUnpartitioned = field.type().fields().isEmpty();
        columns[i] =
            Constants.vector(
                field.type(),
                isUnpartitioned ? null : source.spec(partition).valuesById(partition));
      } else if (isComputed(field)) {
        columns[i] = new OnHeapColumnVector(source.batchSize(), SparkTypes.toSpark(field.type()));
        needed.add(ReservedFields.POSITION);
        needed.add(field.equals(ReservedFields.DELETED) ? ReservedFields.POSITION : field);
      } else {
        needed.add(field);
      }
    }
    stored = List.copyOf(needed);
    sources = wanted.stream().mapToInt(stored::indexOf).toArray();
    deleted = DeletedRows.of(source, split);
    deleted.addAll(alsoDeleted);
    // Asking for _deleted is asking to see the deleted rows.
    Positions skipped = wanted.contains(ReservedFields.DELETED) ? new Positions() : deleted;
    reader =
        source.open(
            split, new Type.Struct(stored), file.allRowsMatch() ? RowFilter.NONE : filter, skipped);
  }

  private boolean isComputed(Field field) {
    boolean isLineage =
        field.equals(ReservedFields.ROW_ID) || field.equals(ReservedFields.LAST_UPDATED);
    return field.equals(ReservedFields.DELETED) || (isLineage && file.file().firstRowId() != null);
  }

  @Override
  public boolean next() {
    if (!reader.next()) {
      return false;
    }
    ColumnarBatch read = reader.batch();
    for (int i = 0; i < columns.length; i++) {
      if (columns[i] instanceof OnHeapColumnVector computed) {
        compute(i, computed, read);
      } else if (sources[i] >= 0) {
        columns[i] = read.column(sources[i]);
      }
    }
    batch.setNumRows(read.numRows());
    return true;
  }

  private void compute(int column, OnHeapColumnVector into, ColumnarBatch read) {
    ColumnVector positions = read.column(stored.indexOf(ReservedFields.POSITION));
    if (wanted.get(column).equals(ReservedFields.DELETED)) {
      for (int row = 0; row < read.numRows(); row++) {
        into.putBoolean(row, deleted.contains(positions.getLong(row)));
      }
      return;
    }
    // A row that was moved here stores its lineage. Any other inherits it from the file.
    ColumnVector own = read.column(sources[column]);
    boolean isRowId = wanted.get(column).equals(ReservedFields.ROW_ID);
    long inherited =
        isRowId ? requireNonNull(file.file().firstRowId()) : file.entry().dataSequenceNumber();
    for (int row = 0; row < read.numRows(); row++) {
      into.putLong(
          row,
          own.isNullAt(row)
              ? inherited + (isRowId ? positions.getLong(row) : 0)
              : own.getLong(row));
    }
  }

  @Override
  public ColumnarBatch batch() {
    return batch;
  }

  @Override
  public ReadCounts counts() {
    return reader.counts();
  }

  @Override
  public void close() {
    reader.close();
  }
}
