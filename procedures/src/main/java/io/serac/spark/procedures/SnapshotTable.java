package io.serac.spark.procedures;

import static io.serac.spark.procedures.ImportArguments.DRY_RUN;
import static io.serac.spark.procedures.ImportArguments.IGNORE_MISSING;
import static io.serac.spark.procedures.ImportArguments.LOCATION;
import static io.serac.spark.procedures.ImportArguments.PARALLELISM;
import static io.serac.spark.procedures.ImportArguments.PROPERTIES;
import static io.serac.spark.procedures.ImportArguments.REWRITE;
import static io.serac.spark.procedures.ImportArguments.SOURCE;

import com.google.auto.service.AutoService;
import io.serac.spark.call.Argument;
import io.serac.spark.call.Call;
import io.serac.spark.call.Routine;
import io.serac.spark.migration.Imports;
import io.serac.spark.migration.Report;
import java.util.List;
import org.apache.spark.sql.types.StructType;

/** {@code snapshot}. */
@AutoService(Routine.class)
public final class SnapshotTable implements ImportRoutine {

  @Override
  public String name() {
    return "snapshot";
  }

  @Override
  public String description() {
    return "Makes a table of the files of a Hive or Spark table, which stays as it is.";
  }

  @Override
  public List<Argument<?>> arguments() {
    return List.of(
        SOURCE,
        Argument.TABLE,
        LOCATION,
        PROPERTIES,
        PARALLELISM,
        IGNORE_MISSING,
        REWRITE,
        DRY_RUN);
  }

  @Override
  public StructType results() {
    return StructType.fromDDL("imported_files_count BIGINT");
  }

  @Override
  public Report importSource(Call call) {
    return Imports.snapshot(
        call,
        call.get(SOURCE),
        call.get(Argument.TABLE),
        ImportArguments.newTable(call, call.find(LOCATION)),
        ImportArguments.settings(call));
  }
}
