package io.serac.spark.procedures;

import com.google.auto.service.AutoService;
import com.google.common.collect.Lists;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.Ref;
import io.serac.core.upkeep.Check;
import io.serac.core.upkeep.Finding;
import io.serac.core.upkeep.Maintenance;
import io.serac.core.upkeep.SqlText;
import io.serac.spark.call.Argument;
import io.serac.spark.call.Call;
import io.serac.spark.call.Routine;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.upkeep.SparkWorkshop;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;

/** {@code health}. */
@AutoService(Routine.class)
public final class Health implements Routine {
  @Override
  public String name() {
    return "health";
  }

  @Override
  public String description() {
    return "Checks a table's files and history, and gives the SQL that sets each finding right.";
  }

  @Override
  public List<Argument<?>> arguments() {
    return List.of(Argument.TABLE);
  }

  @Override
  public StructType results() {
    return StructType.fromDDL("check_name STRING, verdict STRING, detail STRING, fix STRING");
  }

  @Override
  public List<Row> run(Call call) {
    Maintenance maintenance = visit(call, 0);
    List<Row> rows = new ArrayList<>();
    for (Check check : Check.values()) {
      Finding finding = maintenance.examine(check);
      rows.add(
          RowFactory.create(
              check.label(),
              Words.of(finding.verdict()),
              finding.detail(),
              Optional.ofNullable(finding.sql()).map(Health::withoutVariables).orElse(null)));
    }
    return rows;
  }

  static Maintenance visit(Call call, long maxBytes) {
    LoadedTable table = call.table();
    if (!Ref.MAIN.equals(table.pin().branch())) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "%s names a branch, tag or snapshot. Name the table %s itself.",
          call.get(Argument.TABLE), table.name());
    }
    Identifier id = call.identifier(call.get(Argument.TABLE));
    List<String> name = Lists.newArrayList(call.catalogName());
    name.addAll(List.of(id.namespace()));
    name.add(id.name());
    return Maintenance.of(table.metadata(), new SparkWorkshop(table), new SqlText(name), maxBytes);
  }

  /** Spark replaces variables even inside quotes, and has no escape. An unset one is empty. */
  private static String withoutVariables(String sql) {
    return SQLConf.get().variableSubstituteEnabled() ? sql.replace("${", "$${serac.unset}{") : sql;
  }
}
