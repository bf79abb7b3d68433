package io.serac.spark.read;

import io.serac.core.error.ErrorCode;
import io.serac.core.option.Option;
import io.serac.core.option.Parser;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The read options of the change feed and of streams. */
public final class FeedOptions {
  public static final Option<Long> START_TIMESTAMP =
      new Option<>(
          "start-timestamp",
          null,
          Parser.LONG,
          "Reads the changes made after this time, in milliseconds since 1970.");
  public static final Option<Long> END_TIMESTAMP =
      new Option<>(
          "end-timestamp",
          null,
          Parser.LONG,
          "Reads the changes made up to this time, in milliseconds since 1970.");
  public static final Option<Boolean> NET_CHANGES =
      new Option<>(
          "net-changes",
          "false",
          Parser.BOOLEAN,
          "Leaves out the changes that others in the range, or in the micro-batch, undo.");
  public static final Option<Long> STREAM_FROM_TIMESTAMP =
      new Option<>(
          "stream-from-timestamp",
          null,
          Parser.LONG,
          "A new stream starts with the first commit at or after this time, in milliseconds since 1970.");
  public static final Option<Boolean> SKIP_DELETES =
      new Option<>(
          "streaming-skip-delete-snapshots",
          "false",
          Parser.BOOLEAN,
          "A stream over a table passes over `delete` snapshots, and does not fail.");
  public static final Option<Boolean> SKIP_OVERWRITES =
      new Option<>(
          "streaming-skip-overwrite-snapshots",
          "false",
          Parser.BOOLEAN,
          "A stream over a table passes over `overwrite` snapshots and the rows that they add, and does not fail.");
  public static final Option<Long> MAX_FILES =
      new Option<>(
          "streaming-max-files-per-micro-batch",
          null,
          Parser.POSITIVE_LONG,
          "The most data files in a micro-batch. A commit that removes rows is never split.");
  public static final Option<Long> MAX_ROWS =
      new Option<>(
          "streaming-max-rows-per-micro-batch",
          null,
          Parser.POSITIVE_LONG,
          "The most rows in a micro-batch. A file, or a commit that removes rows, is never split.");
  public static final Option<String> CONSUMER_ID =
      new Option<>(
          "consumer-id",
          null,
          Parser.TEXT,
          "Names a stream, and keeps expiry from removing what it has not read.");

  private FeedOptions() {}

  /** Refuses options that would otherwise be ignored, and leave the user with other rows. */
  public static void refuse(
      CaseInsensitiveStringMap options, String reader, String wayOut, String... keys) {
    for (String key : keys) {
      if (options.containsKey(key)) {
        throw ErrorCode.INVALID_OPTION.error(
            "The option %s does not apply to %s. %s", key, reader, wayOut);
      }
    }
  }

  static void refuseInBatch(CaseInsensitiveStringMap options) {
    refuse(
        options,
        "a batch read of a table's rows",
        "Read the table's changes, or use start-snapshot-id or as-of-timestamp.",
        START_TIMESTAMP.key(),
        END_TIMESTAMP.key(),
        NET_CHANGES.key());
  }
}
