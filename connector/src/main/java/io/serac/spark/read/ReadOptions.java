package io.serac.spark.read;

import io.serac.core.option.Option;
import io.serac.core.option.Parser;
import io.serac.core.option.TableProperties;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.SplitPlanner;
import io.serac.spark.compat.Jobs;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.source.Setting;
import java.util.List;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The options and session settings of a read. Their names are Iceberg's. */
public final class ReadOptions {
  public static final Option<Long> SNAPSHOT_ID =
      new Option<>("snapshot-id", null, Parser.LONG, "Reads this snapshot.");
  public static final Option<Long> AS_OF_TIMESTAMP =
      new Option<>(
          "as-of-timestamp",
          null,
          Parser.LONG,
          "Reads the table as it was at this time, in milliseconds since 1970.");
  public static final Option<String> BRANCH =
      new Option<>("branch", null, Parser.TEXT, "Reads, or writes to, this branch.");
  public static final Option<String> TAG =
      new Option<>("tag", null, Parser.TEXT, "Reads this tag.");
  public static final Option<Long> START_SNAPSHOT_ID =
      new Option<>(
          "start-snapshot-id",
          null,
          Parser.LONG,
          "Reads only the rows appended after this snapshot.");
  public static final Option<Long> END_SNAPSHOT_ID =
      new Option<>(
          "end-snapshot-id",
          null,
          Parser.LONG,
          "With `start-snapshot-id`, the last snapshot whose appends are read.");

  public static final Setting<Long> SPLIT_SIZE =
      new Setting<>("split-size", "spark.sql.iceberg.read.split-size", TableProperties.SPLIT_SIZE);
  public static final Setting<Long> OPEN_FILE_COST =
      new Setting<>("file-open-cost", null, TableProperties.OPEN_FILE_COST);
  public static final Setting<Integer> LOOKBACK =
      new Setting<>("lookback", null, TableProperties.SPLIT_LOOKBACK);
  public static final Setting<Boolean> ADAPTIVE_SPLITS =
      new Setting<>(
          "adaptive-split-size-enabled",
          "spark.sql.iceberg.read.adaptive-split-size.enabled",
          TableProperties.ADAPTIVE_SPLITS);
  public static final Setting<Integer> BATCH_SIZE =
      new Setting<>(
          "batch-size",
          null,
          new Option<>(
              "read.parquet.vectorization.batch-size",
              "5000",
              Parser.intBetween(1, 1 << 20),
              "The most rows in a column batch."));

  public static final Option<Boolean> KEEP_PARTITIONS =
      new Option<>(
          "spark.sql.iceberg.planning.preserve-data-grouping",
          "false",
          Parser.BOOLEAN,
          "Reads each partition in tasks of its own, so that joins on partition columns need no shuffle.");
  public static final Option<Boolean> AGGREGATE_PUSH_DOWN =
      new Option<>(
          "spark.sql.iceberg.aggregate-push-down.enabled",
          "true",
          Parser.BOOLEAN,
          "Answers count, min and max from statistics where those are exact.");

  public static final Option<Boolean> REPORT_COLUMN_STATS =
      new Option<>(
          "spark.sql.iceberg.report-column-stats",
          "true",
          Parser.BOOLEAN,
          "With `spark.sql.cbo.enabled`, gives the optimizer the statistics of `compute_table_stats`.");

  public static final Option<Integer> MAX_DRIVER_FOOTERS =
      new Option<>(
          "spark.serac.maxDriverFooters",
          "5000",
          Parser.NON_NEGATIVE_INT,
          "An import reads footers in a Spark job when it has more files than this, or more than 1 GB.");

  public static final Option<Boolean> RECORD_INDEX =
      new Option<>(
          "spark.serac.recordIndex.enabled",
          "true",
          Parser.BOOLEAN,
          "Lets a query or MERGE that names whole keys of a keyed table find their rows in its index.");

  private ReadOptions() {}

  /** How the given files are divided into tasks. */
  public static SplitPlanner splitPlanner(
      LoadedTable table, CaseInsensitiveStringMap options, List<PlannedFile> files) {
    SplitPlanner planner =
        new SplitPlanner(
            SPLIT_SIZE.from(table, options),
            OPEN_FILE_COST.from(table, options),
            LOOKBACK.from(table, options));
    boolean adapts = SPLIT_SIZE.override(options).isEmpty() && ADAPTIVE_SPLITS.from(table, options);
    return adapts ? planner.spreadOver(Jobs.cores(), files) : planner;
  }
}
