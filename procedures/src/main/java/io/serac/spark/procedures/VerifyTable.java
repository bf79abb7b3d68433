package io.serac.spark.procedures;

import com.google.auto.service.AutoService;
import io.serac.spark.call.Argument;
import io.serac.spark.call.Call;
import io.serac.spark.call.Routine;
import io.serac.spark.verify.Verifier;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** {@code verify}. */
@AutoService(Routine.class)
public final class VerifyTable implements Routine {
  private static final Argument<Boolean> DEEP =
      Argument.flag(
          "deep",
          "Also decodes every file: tests checksums, and holds statistics and partition values"
              + " against the rows.");
  private static final Argument<Boolean> HISTORY =
      Argument.flag("history", "Verifies every snapshot, not only those of branches and tags.");

  @Override
  public String name() {
    return "verify";
  }

  @Override
  public String description() {
    return "Returns a row for each fault in a table's files, and none if the table is whole.";
  }

  @Override
  public List<Argument<?>> arguments() {
    return List.of(Argument.TABLE, DEEP, HISTORY);
  }

  @Override
  public StructType results() {
    return StructType.fromDDL("fault STRING, file_path STRING, snapshot_id BIGINT, detail STRING");
  }

  @Override
  public List<Row> run(Call call) {
    return new Verifier(call.isSet(DEEP), call.isSet(HISTORY))
        .run(call::table).stream()
            .map(
                fault ->
                    RowFactory.create(
                        Words.of(fault.kind()), fault.path(), fault.snapshotId(), fault.detail()))
            .toList();
  }
}
