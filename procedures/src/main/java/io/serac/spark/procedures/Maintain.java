package io.serac.spark.procedures;

import com.google.auto.service.AutoService;
import io.serac.core.upkeep.Check;
import io.serac.core.upkeep.Maintenance;
import io.serac.core.upkeep.Remedy;
import io.serac.spark.call.Argument;
import io.serac.spark.call.Call;
import io.serac.spark.call.Routine;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** {@code maintain}. */
@AutoService(Routine.class)
public final class Maintain implements Routine {
  private static final Argument<Long> MAX_BYTES =
      Argument.bigint(
          "max_bytes",
          "The most bytes of files to rewrite or analyze; by default there is no limit.");

  @Override
  public String name() {
    return "maintain";
  }

  @Override
  public String description() {
    return "Does what `health` recommends, rewriting only the files that need it.";
  }

  @Override
  public List<Argument<?>> arguments() {
    return List.of(Argument.TABLE, MAX_BYTES);
  }

  @Override
  public StructType results() {
    return StructType.fromDDL("check_name STRING, action STRING, bytes_read BIGINT, detail STRING");
  }

  @Override
  public List<Row> run(Call call) {
    Maintenance maintenance = Health.visit(call, call.find(MAX_BYTES).orElse(Long.MAX_VALUE));
    List<Row> rows = new ArrayList<>();
    for (Check check : Check.values()) {
      Remedy.Outcome outcome = maintenance.treat(check);
      rows.add(
          RowFactory.create(
              check.label(), Words.of(outcome.action()), outcome.bytes(), outcome.detail()));
    }
    return rows;
  }
}
