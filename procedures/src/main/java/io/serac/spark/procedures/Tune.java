package io.serac.spark.procedures;

import com.google.auto.service.AutoService;
import io.serac.core.upkeep.Trial;
import io.serac.spark.call.Argument;
import io.serac.spark.call.Call;
import io.serac.spark.call.Routine;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.upkeep.Tuning;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** {@code tune}. */
@AutoService(Routine.class)
public final class Tune implements Routine {
  private static final Argument<Boolean> APPLY =
      Argument.flag("apply", "Stores the best settings as table properties, for later writes.");
  private static final double NANOS_PER_MILLI = 1e6;

  @Override
  public String name() {
    return "tune";
  }

  @Override
  public String description() {
    return "Writes a sample of the rows with several codecs, levels and encodings, and measures each.";
  }

  @Override
  public List<Argument<?>> arguments() {
    return List.of(Argument.TABLE, APPLY);
  }

  @Override
  public StructType results() {
    return StructType.fromDDL(
        "codec STRING, encoding STRING, size_bytes BIGINT, write_ms DOUBLE, read_ms DOUBLE,"
            + " is_best BOOLEAN, properties MAP<STRING, STRING>");
  }

  @Override
  public List<Row> run(Call call) {
    LoadedTable table = call.table();
    List<Trial> trials = Tuning.run(table);
    Trial best = trials.get(0).orBestOf(trials);
    if (call.isSet(APPLY)) {
      table.committer().commit(Tuning.adopt(best, table.metadata()));
    }
    return trials.stream()
        .map(
            trial ->
                RowFactory.create(
                    trial.codec(),
                    trial.encoding(),
                    trial.bytes(),
                    trial.writeNanos() / NANOS_PER_MILLI,
                    trial.readNanos() / NANOS_PER_MILLI,
                    trial.equals(best),
                    trial.properties()))
        .toList();
  }
}
