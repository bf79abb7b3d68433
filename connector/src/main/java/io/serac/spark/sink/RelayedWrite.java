package io.serac.spark.sink;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.serac.core.commit.Transaction;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.ContentFile;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.SplitPlanner;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.spark.compat.Jobs;
import io.serac.spark.read.FileSource;
import io.serac.spark.read.ReadOptions;
import io.serac.spark.read.SplitRows;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.write.FileSink;
import io.serac.spark.write.RowWriter;
import io.serac.spark.write.TaskFiles;
import io.serac.spark.write.TaskOutput;
import io.serac.spark.write.WriteOptions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.DataFrameWriterV2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * One micro-batch that needs Spark's analysis of a write: to match columns by name, cast them, fill
 * in defaults, check constraints or add columns. Its rows are parked in files, and then appended as
 * a DataFrame.
 *
 * @param sqlName the table's name as SQL spells it
 */
public record RelayedWrite(
    LoadedTable table, String sqlName, LogicalWriteInfo info, boolean appends)
    implements StreamingWrite {
  private static final Type.Struct PARKED =
      Type.Struct.of(Field.required(1, "row", Type.Simple.BINARY));
  private static final SplitPlanner TASKS = new SplitPlanner(64 << 20, 0, 1);

  @Override
  public boolean useCommitCoordinator() {
    return false;
  }

  @Override
  public StreamingDataWriterFactory createStreamingWriterFactory(PhysicalWriteInfo physical) {
    FileSink sink = FileSink.scratch(table, PARKED);
    StructType schema = info.schema();
    return (partitionId, taskId, epochId) -> {
      UnsafeProjection compact = UnsafeProjection.create(schema);
      return new RowWriter(
          new TaskFiles(sink, null, true),
          row -> new GenericInternalRow(new Object[] {compact.apply(row).getBytes()}));
    };
  }

  @Override
  public void commit(long epochId, WriterCommitMessage[] messages) {
    List<ContentFile> parked = TaskOutput.of(messages).files();
    if (appends && parked.isEmpty()) {
      return;
    }
    Transaction batch = new Transaction(info.queryId(), epochId);
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.putAll(info.options().asCaseSensitiveMap());
    options.remove("path");
    options.put(WriteOptions.TXN_APP_ID.key(), batch.writerId());
    options.put(WriteOptions.TXN_VERSION.key(), Long.toString(batch.version()));
    batch
        .streamSummary()
        .forEach((key, value) -> options.put(WriteOptions.SNAPSHOT_PROPERTY.key() + key, value));
    if (table.metadata().refs().containsKey(table.writableBranch())) {
      options.put(ReadOptions.BRANCH.key(), table.writableBranch());
    }
    DataFrameWriterV2<Row> writer = rowsOf(parked).writeTo(sqlName).options(options);
    try {
      if (appends) {
        writer.append();
      } else {
        writer.overwrite(functions.lit(true));
      }
    } catch (NoSuchTableException e) {
      throw ErrorCode.TABLE_NOT_FOUND.error(
          e, "Table %s was dropped while a stream wrote to it.", table.name());
    }
    abort(epochId, messages);
  }

  private Dataset<Row> rowsOf(List<ContentFile> parked) {
    FileSource source = FileSource.of(table, CaseInsensitiveStringMap.empty());
    int width = info.schema().size();
    return Jobs.rows(
        TASKS.plan(parked.stream().map(file -> PlannedFile.of(file).withoutStats()).toList()),
        info.schema(),
        splits ->
            Iterators.transform(
                new SplitRows(source, splits, PARKED),
                stored -> {
                  byte[] bytes = stored.getBinary(0);
                  UnsafeRow row = new UnsafeRow(width);
                  row.pointTo(bytes, bytes.length);
                  return row;
                }));
  }

  /** No commit ever refers to the parked files. */
  @Override
  public void abort(long epochId, WriterCommitMessage[] messages) {
    table.storage().discard(Lists.transform(TaskOutput.of(messages).files(), ContentFile::path));
  }

  @Override
  public String toString() {
    return "SeracWrite(" + table.name() + ", by name)";
  }
}
