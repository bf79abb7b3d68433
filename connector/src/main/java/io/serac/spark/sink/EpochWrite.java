package io.serac.spark.sink;

import io.serac.core.commit.Transaction;
import io.serac.core.define.CheckConstraint;
import io.serac.spark.convert.SparkTypes;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.write.SeracWrite;
import io.serac.spark.write.TaskOutput;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.apache.spark.sql.types.StructType;

/** One micro-batch whose columns are the table's. It is a batch write that lands once. */
public record EpochWrite(SeracWrite write, String queryId, boolean appends)
    implements StreamingWrite {

  /** Spark neither matches a stream's columns to its table's nor checks constraints. */
  public static boolean suits(LoadedTable table, StructType columns) {
    return columns
            .catalogString()
            .equals(SparkTypes.toSpark(table.schema().struct()).catalogString())
        && CheckConstraint.in(table.metadata().properties()).isEmpty();
  }

  @Override
  public boolean useCommitCoordinator() {
    return false;
  }

  @Override
  public StreamingDataWriterFactory createStreamingWriterFactory(PhysicalWriteInfo info) {
    DataWriterFactory writers = write.createBatchWriterFactory(info);
    return (partitionId, taskId, epochId) -> writers.createWriter(partitionId, taskId);
  }

  @Override
  public void commit(long epochId, WriterCommitMessage[] messages) {
    if (!appends || !TaskOutput.of(messages).files().isEmpty()) {
      write.pending().isBatchOfStream(new Transaction(queryId, epochId));
      write.commit(messages);
    }
  }

  @Override
  public void abort(long epochId, WriterCommitMessage[] messages) {
    write.abort(messages);
  }

  @Override
  public String toString() {
    return write.toString();
  }
}
