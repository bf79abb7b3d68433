package io.serac.spark.procedures;

import com.google.auto.service.AutoService;
import io.serac.core.erase.Erasure;
import io.serac.core.erase.Step;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.Ref;
import io.serac.spark.call.Argument;
import io.serac.spark.call.Call;
import io.serac.spark.call.Routine;
import io.serac.spark.erase.SparkEraser;
import io.serac.spark.maintenance.Cleanups;
import io.serac.spark.source.LoadedTable;
import java.time.Instant;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** {@code erase}. */
@AutoService(Routine.class)
public final class EraseRows implements Routine {
  private static final Argument<String> WHERE =
      Argument.text("where", "The condition that the rows to erase pass. It is never stored.")
          .required();
  private static final Argument<Instant> ORPHANS_OLDER_THAN =
      Argument.timestamp(
          "orphans_older_than",
          "An orphan that may hold the rows is deleted if it was last changed before this time, and"
              + " otherwise reported. The default is 3 days ago; no running writer may be older.");

  @Override
  public String name() {
    return "erase";
  }

  @Override
  public String description() {
    return "Removes rows for good: from every branch, tag, snapshot and file of a table.";
  }

  @Override
  public List<Argument<?>> arguments() {
    return List.of(Argument.TABLE, WHERE, ORPHANS_OLDER_THAN, Argument.DRY_RUN);
  }

  @Override
  public StructType results() {
    return StructType.fromDDL("action STRING, subject STRING, count BIGINT, detail STRING");
  }

  @Override
  public List<Row> run(Call call) {
    LoadedTable table = call.table();
    if (!Ref.MAIN.equals(table.pin().branch())) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "erase reaches every branch and tag, but %s names one state of %s. Name the table itself.",
          call.get(Argument.TABLE), table.name());
    }
    SparkEraser eraser = new SparkEraser(table, call.get(WHERE));
    Erasure erasure = new Erasure(Cleanups.of(table.storage()), table.metadata(), eraser);
    List<Step> steps =
        call.isSet(Argument.DRY_RUN)
            ? erasure.preview()
            : erasure.run(
                table.committer()::commit,
                () -> call.table().metadata(),
                call.find(ORPHANS_OLDER_THAN));
    return steps.stream()
        .map(
            step ->
                RowFactory.create(
                    Words.of(step.action()), step.subject(), step.count(), step.detail()))
        .toList();
  }
}
