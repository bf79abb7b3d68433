package io.serac.spark.procedures;

import com.google.auto.service.AutoService;
import io.serac.core.maintenance.Cleanup;
import io.serac.core.maintenance.DroppedPurge;
import io.serac.spark.call.Argument;
import io.serac.spark.call.Call;
import io.serac.spark.call.Routine;
import io.serac.spark.maintenance.Cleanups;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** {@code purge_dropped}. */
@AutoService(Routine.class)
public final class PurgeDropped implements Routine {
  private static final Argument<Instant> OLDER_THAN =
      Argument.timestamp("older_than", "Tables that were dropped before this time are purged.")
          .required();

  @Override
  public String name() {
    return "purge_dropped";
  }

  @Override
  public String description() {
    return "Deletes the files of this catalog's dropped tables, but none that another of its tables uses.";
  }

  @Override
  public List<Argument<?>> arguments() {
    return List.of(OLDER_THAN, Argument.DRY_RUN);
  }

  @Override
  public StructType results() {
    return StructType.fromDDL(
        "table_name STRING, dropped_at TIMESTAMP, deleted_files_count BIGINT, kept_because STRING");
  }

  @Override
  public List<Row> run(Call call) {
    Cleanup cleanup =
        Cleanups.of(call.tables().storage(), Optional.empty(), call.isSet(Argument.DRY_RUN));
    return new DroppedPurge(call.tables().catalog(), cleanup)
        .run(call.get(OLDER_THAN)).stream()
            .map(
                result ->
                    RowFactory.create(
                        result.table().name().toString(),
                        Instant.ofEpochMilli(result.table().droppedMillis()),
                        result.deletedFiles(),
                        result.objection()))
            .toList();
  }
}
