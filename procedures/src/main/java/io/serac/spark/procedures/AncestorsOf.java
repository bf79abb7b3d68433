package io.serac.spark.procedures;

import com.google.auto.service.AutoService;
import io.serac.core.metadata.TableMetadata;
import io.serac.spark.call.Argument;
import io.serac.spark.call.Call;
import io.serac.spark.call.Routine;
import io.serac.spark.source.LoadedTable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** {@code ancestors_of}. */
@AutoService(Routine.class)
public final class AncestorsOf implements Routine {
  private static final Argument<Long> SNAPSHOT_ID =
      Argument.bigint("snapshot_id", "Where to start; by default the current snapshot.");

  @Override
  public String name() {
    return "ancestors_of";
  }

  @Override
  public String description() {
    return "Lists a snapshot and those of its ancestors that have not expired, newest first.";
  }

  @Override
  public List<Argument<?>> arguments() {
    return List.of(Argument.TABLE, SNAPSHOT_ID);
  }

  @Override
  public StructType results() {
    return StructType.fromDDL("snapshot_id BIGINT, timestamp BIGINT");
  }

  @Override
  public List<Row> run(Call call) {
    LoadedTable loaded = call.table();
    TableMetadata table = loaded.metadata();
    return Stream.ofNullable(
            call.find(SNAPSHOT_ID).map(table::snapshot).orElse(loaded.pin().snapshot()))
        .flatMap(table::ancestry)
        .map(snapshot -> RowFactory.create(snapshot.id(), snapshot.timestampMillis()))
        .toList();
  }
}
