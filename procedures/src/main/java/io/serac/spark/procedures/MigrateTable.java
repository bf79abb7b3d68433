package io.serac.spark.procedures;

import static io.serac.spark.procedures.ImportArguments.DROP_BACKUP;
import static io.serac.spark.procedures.ImportArguments.DRY_RUN;
import static io.serac.spark.procedures.ImportArguments.IGNORE_MISSING;
import static io.serac.spark.procedures.ImportArguments.LOCATION;
import static io.serac.spark.procedures.ImportArguments.PARALLELISM;
import static io.serac.spark.procedures.ImportArguments.PROPERTIES;
import static io.serac.spark.procedures.ImportArguments.REWRITE;

import com.google.auto.service.AutoService;
import io.serac.spark.call.Argument;
import io.serac.spark.call.Call;
import io.serac.spark.call.Routine;
import io.serac.spark.migration.Migration;
import io.serac.spark.migration.Report;
import java.util.List;
import org.apache.spark.sql.types.StructType;

/** {@code migrate}. */
@AutoService(Routine.class)
public final class MigrateTable implements ImportRoutine {
  private static final Argument<String> BACKUP_NAME =
      Argument.text(
          "backup_table_name", "The old table's new name, if not its own with _backup_ added.");

  @Override
  public String name() {
    return "migrate";
  }

  @Override
  public String description() {
    return "Replaces a Hive or Spark table with a Serac table of the same files, and keeps a backup.";
  }

  @Override
  public List<Argument<?>> arguments() {
    return List.of(
        Argument.TABLE,
        PROPERTIES,
        DROP_BACKUP,
        BACKUP_NAME,
        PARALLELISM,
        IGNORE_MISSING,
        REWRITE,
        DRY_RUN,
        LOCATION);
  }

  @Override
  public StructType results() {
    return StructType.fromDDL("migrated_files_count BIGINT");
  }

  @Override
  public Report importSource(Call call) {
    Migration.Wishes wishes = ImportArguments.wishes(call, call.find(LOCATION));
    return Migration.of(call, call.get(Argument.TABLE), call.find(BACKUP_NAME), wishes).run();
  }
}
