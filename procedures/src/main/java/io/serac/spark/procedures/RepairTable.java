package io.serac.spark.procedures;

import com.google.auto.service.AutoService;
import io.serac.core.verify.Repair;
import io.serac.spark.call.Argument;
import io.serac.spark.call.Call;
import io.serac.spark.call.Routine;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.verify.Verifier;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** {@code repair}. */
@AutoService(Routine.class)
public final class RepairTable implements Routine {
  private static final Argument<Boolean> DRY_RUN =
      Argument.flag("dry_run", "Only reports what would be dropped. The default is true.");
  private static final Argument<Boolean> DROP_LOST_DELETES =
      Argument.flag(
          "drop_lost_deletes",
          "Also drops lost delete files, so that the rows they deleted return.");

  @Override
  public String name() {
    return "repair";
  }

  @Override
  public String description() {
    return "Drops the entries of lost files from each branch, so that the rest can be read.";
  }

  @Override
  public List<Argument<?>> arguments() {
    return List.of(Argument.TABLE, DRY_RUN, DROP_LOST_DELETES);
  }

  @Override
  public StructType results() {
    return StructType.fromDDL(
        "action STRING, ref STRING, file_path STRING, content STRING, record_count BIGINT");
  }

  @Override
  public List<Row> run(Call call) {
    LoadedTable table = call.table();
    Repair repair =
        new Repair(
            Verifier.verification(table.storage()),
            call.find(DRY_RUN).orElse(true),
            call.isSet(DROP_LOST_DELETES));
    return repair.run(() -> call.table().metadata(), table.committer()::commit).stream()
        .map(
            loss ->
                RowFactory.create(
                    Words.of(loss.action()),
                    loss.ref(),
                    loss.path(),
                    Words.of(loss.content()),
                    loss.rows()))
        .toList();
  }
}
