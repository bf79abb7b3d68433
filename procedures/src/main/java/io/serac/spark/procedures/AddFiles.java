package io.serac.spark.procedures;

import static io.serac.spark.procedures.ImportArguments.DRY_RUN;
import static io.serac.spark.procedures.ImportArguments.IGNORE_MISSING;
import static io.serac.spark.procedures.ImportArguments.PARALLELISM;
import static io.serac.spark.procedures.ImportArguments.REWRITE;
import static io.serac.spark.procedures.ImportArguments.SOURCE;

import com.google.auto.service.AutoService;
import io.serac.spark.call.Argument;
import io.serac.spark.call.Call;
import io.serac.spark.call.Routine;
import io.serac.spark.migration.ImportSettings;
import io.serac.spark.migration.Imports;
import io.serac.spark.migration.Report;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** {@code add_files}. */
@AutoService(Routine.class)
public final class AddFiles implements ImportRoutine {
  private static final Argument<Map<String, String>> FILTER =
      Argument.textMap("partition_filter", "Takes only the partitions that have these values.");
  private static final Argument<Boolean> CHECK_DUPLICATES =
      Argument.flag(
          "check_duplicate_files",
          "With false, a file that the table already has is added again, as a copy.");

  @Override
  public String name() {
    return "add_files";
  }

  @Override
  public String description() {
    return "Adds the files of a Hive or Spark table, or of a folder, to an existing table.";
  }

  @Override
  public List<Argument<?>> arguments() {
    return List.of(
        Argument.TABLE,
        SOURCE,
        FILTER,
        CHECK_DUPLICATES,
        PARALLELISM,
        IGNORE_MISSING,
        REWRITE,
        DRY_RUN);
  }

  @Override
  public StructType results() {
    return StructType.fromDDL("added_files_count BIGINT, changed_partition_count BIGINT");
  }

  @Override
  public Report importSource(Call call) {
    ImportSettings settings =
        ImportArguments.settings(
            call, call.find(FILTER).orElse(Map.of()), call.find(CHECK_DUPLICATES).orElse(true));
    return Imports.addFiles(call, call.get(SOURCE), settings);
  }

  @Override
  public Row counts(Report report) {
    return RowFactory.create(report.files(), report.partitions());
  }
}
