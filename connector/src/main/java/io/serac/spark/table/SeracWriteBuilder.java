package io.serac.spark.table;

import static java.util.Objects.requireNonNullElse;

import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Filter;
import io.serac.core.keyed.Keying;
import io.serac.spark.convert.SparkFilters;
import io.serac.spark.sink.EpochWrite;
import io.serac.spark.sink.RelayedWrite;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.upsert.Upsert;
import io.serac.spark.write.Effect;
import io.serac.spark.write.Layout;
import io.serac.spark.write.Overwrite;
import io.serac.spark.write.SeracWrite;
import io.serac.spark.write.WriteOptions;
import java.util.Arrays;
import java.util.Optional;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsDynamicOverwrite;
import org.apache.spark.sql.connector.write.SupportsOverwriteV2;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.apache.spark.sql.internal.connector.SupportsStreamingUpdateAsAppend;

/** Builds an append, an upsert or an overwrite, of a batch or of a stream's micro-batch. */
class SeracWriteBuilder implements SupportsOverwriteV2, SupportsDynamicOverwrite {
  private final LoadedTable table;
  private final String sqlName;
  private final LogicalWriteInfo info;
  private boolean appends = true;

  /** The rows that an overwrite replaces, or empty for the partitions that it has rows for. */
  private Optional<Filter> scope = Optional.empty();

  private SeracWriteBuilder(LoadedTable table, String sqlName, LogicalWriteInfo info) {
    this.table = table;
    this.sqlName = sqlName;
    this.info = info;
  }

  static WriteBuilder of(LoadedTable table, String sqlName, LogicalWriteInfo info) {
    return Keying.isKeyed(table.metadata())
        ? new Updating(table, sqlName, info)
        : new SeracWriteBuilder(table, sqlName, info);
  }

  /** Only a keyed table can take a stream's update mode. */
  private static final class Updating extends SeracWriteBuilder
      implements SupportsStreamingUpdateAsAppend {
    Updating(LoadedTable table, String sqlName, LogicalWriteInfo info) {
      super(table, sqlName, info);
    }
  }

  @Override
  public WriteBuilder overwrite(Predicate[] predicates) {
    SparkFilters.Bound bound = SparkFilters.bind(table.schema(), predicates);
    if (!bound.exact()) {
      throw ErrorCode.UNSUPPORTED_FEATURE.error(
          "Cannot overwrite the rows of %s where %s. Compare columns with constants, or use MERGE.",
          table.name(), Arrays.toString(predicates));
    }
    if (!bound.filter().equals(Filter.allRows())
        || !WriteOptions.DYNAMIC_OVERWRITE.from(info.options())) {
      scope = Optional.of(bound.filter());
    }
    appends = false;
    return this;
  }

  @Override
  public WriteBuilder overwriteDynamicPartitions() {
    appends = false;
    return this;
  }

  @Override
  public Write build() {
    return new BatchOrStream(writeTo(table));
  }

  private SeracWrite writeTo(LoadedTable version) {
    Overwrite overwrite = appends ? null : new Overwrite(version, info.options(), scope);
    return Keying.isKeyed(version.metadata())
        ? Upsert.write(version, info.options(), overwrite)
        : SeracWrite.of(version, info.options(), requireNonNullElse(overwrite, Effect.APPEND));
  }

  /** Spark says which of the two it wants only after the write is built, and before its layout. */
  private final class BatchOrStream implements Layout.Requested {
    private final SeracWrite batch;
    private Layout layout;

    BatchOrStream(SeracWrite batch) {
      this.batch = batch;
      this.layout = batch.layout();
    }

    @Override
    public Layout layout() {
      return layout;
    }

    @Override
    public BatchWrite toBatch() {
      return batch;
    }

    /** A stream keeps the table that it started on, but builds a write for each micro-batch. */
    @Override
    public StreamingWrite toStreaming() {
      LoadedTable latest = table.latest();
      if (!EpochWrite.suits(latest, info.schema())) {
        layout = Layout.ANY;
        return new RelayedWrite(latest, sqlName, info, appends);
      }
      SeracWrite write = writeTo(latest);
      layout = write.layout();
      return new EpochWrite(write, info.queryId(), appends);
    }

    @Override
    public String toString() {
      return batch.toString();
    }
  }
}
