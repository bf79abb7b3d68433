package io.serac.spark.write;

import io.serac.spark.source.LoadedTable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Writes rows to new files, and commits them with an {@link Effect}. */
public record SeracWrite(
    LoadedTable table,
    PendingCommit pending,
    FileSink sink,
    int sortOrderId,
    Layout layout,
    Effect effect)
    implements Layout.Requested, BatchWrite {

  /** A write in the partitions and order that the table declares. */
  public static SeracWrite of(LoadedTable table, CaseInsensitiveStringMap options, Effect effect) {
    Layout layout = Layout.of(table, options, WriteOptions.DISTRIBUTION.find(table, options));
    return new SeracWrite(
        table,
        new PendingCommit(table, options),
        FileSink.of(table, options),
        table.metadata().defaultSortOrderId(),
        layout,
        effect);
  }

  @Override
  public BatchWrite toBatch() {
    return this;
  }

  /** Every attempt at a task writes files of its own, so attempts need not agree on a winner. */
  @Override
  public boolean useCommitCoordinator() {
    return false;
  }

  @Override
  public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
    return new Writers(sink, sortOrderId, layout.clustered());
  }

  @Override
  public void commit(WriterCommitMessage[] messages) {
    effect.commit(pending, TaskOutput.of(messages).files());
  }

  @Override
  public void abort(WriterCommitMessage[] messages) {
    pending.abort(TaskOutput.of(messages).files());
  }

  @Override
  public String toString() {
    return "SeracWrite(" + table.name() + ")";
  }

  private record Writers(FileSink sink, int sortOrderId, boolean clustered)
      implements DataWriterFactory {
    @Override
    public DataWriter<InternalRow> createWriter(int partitionId, long taskId) {
      return new RowWriter(new TaskFiles(sink, sortOrderId, clustered), row -> row);
    }
  }
}
