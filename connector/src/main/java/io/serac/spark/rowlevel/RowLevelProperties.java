package io.serac.spark.rowlevel;

import io.serac.core.commit.Command;
import io.serac.core.commit.Isolation;
import io.serac.core.error.ErrorCode;
import io.serac.core.option.Option;
import io.serac.core.option.Parser;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.write.WriteOptions.DistributionMode;
import java.util.Locale;

/** The table properties of one row-level command. Names and defaults are Iceberg's. */
public record RowLevelProperties(
    Command command,
    Option<Mode> mode,
    Option<Isolation> isolation,
    Option<DistributionMode> distribution) {

  public static final RowLevelProperties DELETE = of(Command.DELETE);
  public static final RowLevelProperties UPDATE = of(Command.UPDATE);
  public static final RowLevelProperties MERGE = of(Command.MERGE);

  public enum Mode {
    COPY_ON_WRITE,
    MERGE_ON_READ
  }

  private static RowLevelProperties of(Command command) {
    String prefix = "write." + command.name().toLowerCase(Locale.ROOT);
    return new RowLevelProperties(
        command,
        new Option<>(
            prefix + ".mode",
            "copy-on-write",
            Parser.oneOf(Mode.class),
            "Whether "
                + command
                + " rewrites the files that it changes, or marks their rows as deleted."),
        new Option<>(
            prefix + ".isolation-level",
            "serializable",
            Parser.oneOf(Isolation.class),
            "Which concurrent commits make " + command + " fail."),
        new Option<>(
            prefix + ".distribution-mode",
            null,
            Parser.oneOf(DistributionMode.class),
            command == Command.DELETE
                ? "Has no effect, since DELETE shuffles no rows."
                : "How the new rows of " + command + " are shuffled, if not by partition."));
  }

  public Isolation isolationOf(LoadedTable table) {
    return isolation.from(table.metadata().properties());
  }

  Mode modeOf(LoadedTable table) {
    Mode chosen = mode.from(table.metadata().properties());
    if (chosen == Mode.MERGE_ON_READ && table.metadata().formatVersion() < 2) {
      throw ErrorCode.UNSUPPORTED_FEATURE.error(
          "%s is merge-on-read, which format version 1 lacks. Set format-version to 2 on %s, or use copy-on-write.",
          mode.key(), table.name());
    }
    return chosen;
  }
}
