package io.serac.spark.procedures;

import static io.serac.spark.procedures.ImportArguments.DROP_BACKUP;
import static io.serac.spark.procedures.ImportArguments.DRY_RUN;
import static io.serac.spark.procedures.ImportArguments.IGNORE_MISSING;
import static io.serac.spark.procedures.ImportArguments.PARALLELISM;
import static io.serac.spark.procedures.ImportArguments.PROPERTIES;
import static io.serac.spark.procedures.ImportArguments.REWRITE;

import com.google.auto.service.AutoService;
import com.google.common.collect.ObjectArrays;
import io.serac.spark.call.Argument;
import io.serac.spark.call.Call;
import io.serac.spark.call.Routine;
import io.serac.spark.migration.Migration;
import io.serac.spark.migration.NamespaceMigration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** {@code migrate_namespace}. */
@AutoService(Routine.class)
public final class MigrateNamespace implements Routine {
  private static final Argument<String> NAMESPACE =
      Argument.text("namespace", "A database of spark_catalog.").required();

  @Override
  public String name() {
    return "migrate_namespace";
  }

  @Override
  public String description() {
    return "Migrates every table of a database, and goes on past those that are refused.";
  }

  @Override
  public List<Argument<?>> arguments() {
    return List.of(
        NAMESPACE, PROPERTIES, DROP_BACKUP, PARALLELISM, IGNORE_MISSING, REWRITE, DRY_RUN);
  }

  @Override
  public StructType results() {
    return StructType.fromDDL("`table` STRING, status STRING, " + ImportArguments.REPORT);
  }

  @Override
  public List<Row> run(Call call) {
    Migration.Wishes wishes = ImportArguments.wishes(call, Optional.empty());
    List<Row> rows = new ArrayList<>();
    for (NamespaceMigration.Outcome each :
        NamespaceMigration.run(call, call.get(NAMESPACE), wishes)) {
      Object[] head = {each.table(), Words.of(each.status())};
      rows.add(
          RowFactory.create(
              ObjectArrays.concat(head, ImportArguments.values(each.report()), Object.class)));
    }
    return rows;
  }
}
