package io.serac.spark.maintenance;

import io.serac.core.commit.Environment;
import io.serac.core.error.ErrorCode;
import io.serac.core.maintenance.Cleanup;
import io.serac.core.maintenance.LocalSweeper;
import io.serac.core.maintenance.Spellings;
import io.serac.core.maintenance.Sweeper;
import io.serac.core.option.Option;
import io.serac.core.option.Parser;
import io.serac.spark.source.Setting;
import io.serac.spark.storage.SparkStorage;
import java.util.Optional;

/** Sets a cleanup up to run in Spark. */
public final class Cleanups {
  public static final Option<Integer> MAX_DRIVER_FILES =
      new Option<>(
          "spark.serac.maxDriverFiles",
          "200000",
          Parser.NON_NEGATIVE_INT,
          "Expiry, orphan removal, PURGE and `rewrite_table_path` run as Spark jobs when they"
              + " concern more files than this.");

  private static final int MAX_THREADS = 1024;

  private Cleanups() {}

  public static Cleanup of(SparkStorage storage) {
    return of(storage, Optional.empty(), false);
  }

  /** With {@code threads}, as many threads or tasks delete at once. */
  public static Cleanup of(SparkStorage storage, Optional<Integer> threads, boolean dryRun) {
    if (threads.filter(count -> count < 1 || count > MAX_THREADS).isPresent()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "max_concurrent_deletes is %d, but must be from 1 to %d.", threads.get(), MAX_THREADS);
    }
    Environment environment = Environment.of(storage);
    Sweeper sweeper =
        new LocalSweeper(environment, threads, maxDriverFiles(), new JobSweeper(storage, threads));
    return new Cleanup(environment, Spellings.of(storage::qualify), sweeper, dryRun);
  }

  public static int maxDriverFiles() {
    return Setting.fromSession(MAX_DRIVER_FILES);
  }
}
