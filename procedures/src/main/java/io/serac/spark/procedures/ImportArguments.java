package io.serac.spark.procedures;

import io.serac.spark.call.Argument;
import io.serac.spark.call.Call;
import io.serac.spark.migration.ImportSettings;
import io.serac.spark.migration.Migration;
import io.serac.spark.migration.NewTable;
import io.serac.spark.migration.PartitionFilter;
import io.serac.spark.migration.Report;
import io.serac.spark.migration.Threads;
import java.util.Map;
import java.util.Optional;

/** The arguments and results that the procedures of migration share. */
final class ImportArguments {
  static final Argument<String> SOURCE =
      Argument.text("source_table", "A Hive or Spark table, or a folder as in parquet.`/path`.")
          .required();
  static final Argument<String> LOCATION =
      Argument.text("location", "The new table's folder, which must lie apart from the source's.");
  static final Argument<Map<String, String>> PROPERTIES =
      Argument.textMap("properties", "Properties of the new table, over those of the source.");
  static final Argument<Integer> PARALLELISM =
      Argument.integer("parallelism", "How many threads or tasks list folders and read footers.");
  static final Argument<Boolean> IGNORE_MISSING =
      Argument.flag(
          "ignore_missing_files", "Leaves out files and partition folders that are gone.");
  static final Argument<Boolean> REWRITE =
      Argument.flag(
          "rewrite", "Copies the rows into new files, in place of borrowing the source's.");
  static final Argument<Boolean> DROP_BACKUP =
      Argument.flag(
          "drop_backup", "Drops the old table but not its files, which the new one adopts.");
  static final Argument<Boolean> DRY_RUN =
      Argument.flag(
          "dry_run",
          "Changes nothing, and returns files_count, rows_count, bytes_count, obstacles and notes.");

  static final String REPORT =
      "files_count BIGINT, rows_count BIGINT, bytes_count BIGINT, obstacles ARRAY<STRING>, notes ARRAY<STRING>";

  private ImportArguments() {}

  /** For a call that takes a whole source. */
  static ImportSettings settings(Call call) {
    return settings(call, Map.of(), true);
  }

  static ImportSettings settings(
      Call call, Map<String, String> partitionFilter, boolean checksDuplicates) {
    return new ImportSettings(
        call.isSet(REWRITE),
        call.isSet(DRY_RUN),
        call.isSet(IGNORE_MISSING),
        checksDuplicates,
        new PartitionFilter(partitionFilter),
        new Threads(call.find(PARALLELISM)));
  }

  static NewTable newTable(Call call, Optional<String> location) {
    return new NewTable(location, call.find(PROPERTIES).orElse(Map.of()));
  }

  static Migration.Wishes wishes(Call call, Optional<String> location) {
    return new Migration.Wishes(newTable(call, location), call.isSet(DROP_BACKUP), settings(call));
  }

  static Object[] values(Report report) {
    return new Object[] {
      report.files(), report.rows(), report.bytes(), report.obstacles(), report.notes()
    };
  }
}
