package io.serac.spark.write;

import io.serac.spark.compat.Packed;
import io.serac.spark.source.LoadedTable;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/** Writes rows to new files, and commits them with an {@link Effect}. */
record SeracWrite(
    LoadedTable table, PendingCommit pending, FileSink sink, Layout layout, Effect effect)
    implements Layout.Requested, BatchWrite {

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
    return new Writers(sink, table.metadata().defaultSortOrderId(), layout.clustered());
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
      return new Writer(new TaskFiles(sink, sortOrderId, clustered));
    }
  }

  private record Writer(TaskFiles files) implements DataWriter<InternalRow> {
    @Override
    public void write(InternalRow row) {
      files.write(row);
    }

    @Override
    public WriterCommitMessage commit() {
      return new Packed<>(new TaskOutput(files.finish(), Map.of()));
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
}
