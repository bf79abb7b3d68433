package io.serac.spark.write;

import io.serac.spark.compat.Packed;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/** One task of a write, which stores what {@code stored} makes of each row. */
public record RowWriter(TaskFiles files, UnaryOperator<InternalRow> stored)
    implements DataWriter<InternalRow> {
  @Override
  public void write(InternalRow row) {
    files.write(stored.apply(row));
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
