package io.serac.spark.rowlevel;

import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Positions;
import io.serac.core.storage.StorageErrors;
import io.serac.spark.compat.Packed;
import io.serac.spark.convert.SparkTypes;
import io.serac.spark.write.FileSink;
import io.serac.spark.write.RowSet;
import io.serac.spark.write.TaskFiles;
import io.serac.spark.write.TaskOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.connector.write.DeltaWriter;
import org.apache.spark.sql.connector.write.DeltaWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.types.UTF8String;

/** One task of a row-level statement. Its rows may come from any files, in any order. */
final class ChangeWriter implements DeltaWriter<InternalRow> {
  private static final InternalRow NO_ROW_ID = new GenericInternalRow(1);

  private final Factory settings;
  private final StructField[] stored;
  private final TaskFiles files;
  private final Map<UTF8String, Positions> deleted = new LinkedHashMap<>();
  private final JoinedRow withRowId = new JoinedRow();
  private UTF8String lastPath = UTF8String.EMPTY_UTF8;
  private Positions lastPositions = new Positions();

  /** Beyond {@code maxInline} positions, a task hands them over in a file. */
  record Factory(
      FileSink sink, int sortOrderId, boolean clustered, boolean keepsRowIds, long maxInline)
      implements DeltaWriterFactory {
    @Override
    public DeltaWriter<InternalRow> createWriter(int partitionId, long taskId) {
      return new ChangeWriter(this);
    }
  }

  private ChangeWriter(Factory settings) {
    this.settings = settings;
    this.stored = SparkTypes.toSpark(settings.sink().columns()).fields();
    this.files = new TaskFiles(settings.sink(), settings.sortOrderId(), settings.clustered());
  }

  @Override
  public void delete(InternalRow metadata, InternalRow id) {
    UTF8String path = id.getUTF8String(0);
    if (!path.equals(lastPath)) {
      lastPath = path.copy();
      lastPositions = deleted.computeIfAbsent(lastPath, absent -> new Positions());
    }
    lastPositions.add(id.getLong(1));
  }

  @Override
  public void update(InternalRow metadata, InternalRow id, InternalRow row) {
    delete(metadata, id);
    store(row, metadata);
  }

  @Override
  public void insert(InternalRow row) {
    store(row, NO_ROW_ID);
  }

  private void store(InternalRow row, InternalRow rowId) {
    files.write(settings.keepsRowIds() ? withRowId.apply(tableColumnsOf(row), rowId) : row);
  }

  /** If a statement names a metadata column, Spark puts them all after the table's columns. */
  private InternalRow tableColumnsOf(InternalRow row) {
    int count = stored.length - 1;
    if (row.numFields() == count) {
      return row;
    }
    Object[] values = new Object[count];
    Arrays.setAll(values, i -> row.isNullAt(i) ? null : row.get(i, stored[i].dataType()));
    return new GenericInternalRow(values);
  }

  @Override
  public WriterCommitMessage commit() {
    List<ContentFile> written = files.finish();
    Map<String, List<RowSet>> rows = new LinkedHashMap<>();
    if (deleted.values().stream().mapToLong(Positions::size).sum() <= settings.maxInline()) {
      deleted.forEach(
          (path, positions) -> rows.put(path.toString(), List.of(new RowSet.Inline(positions))));
    } else {
      spill(rows);
    }
    return new Packed<>(new TaskOutput(written, rows));
  }

  private void spill(Map<String, List<RowSet>> rows) {
    String spill = settings.sink().pathInTask("", "-positions.tmp");
    try (DataOutputStream out = new DataOutputStream(settings.sink().storage().create(spill))) {
      for (Map.Entry<UTF8String, Positions> file : deleted.entrySet()) {
        int start = out.size();
        file.getValue().writeTo(out);
        rows.put(
            file.getKey().toString(),
            List.of(new RowSet.Spilled(spill, start, out.size() - start)));
      }
    } catch (IOException e) {
      throw StorageErrors.failed("write", spill, e);
    }
  }

  @Override
  public void abort() {
    files.abort();
  }

  @Override
  public void close() {
    files.close();
  }
}
