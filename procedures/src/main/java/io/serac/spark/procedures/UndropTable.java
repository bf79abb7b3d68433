package io.serac.spark.procedures;

import com.google.auto.service.AutoService;
import io.serac.core.catalog.NamespaceRegistry;
import io.serac.core.catalog.TableName;
import io.serac.core.error.ErrorCode;
import io.serac.core.maintenance.Undrop;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.spark.call.Argument;
import io.serac.spark.call.Call;
import io.serac.spark.call.Routine;
import io.serac.spark.compat.SessionTable;
import io.serac.spark.maintenance.Cleanups;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.types.StructType;

/** {@code undrop}. */
@AutoService(Routine.class)
public final class UndropTable implements Routine {
  @Override
  public String name() {
    return "undrop";
  }

  @Override
  public String description() {
    return "Brings back a table that was dropped without PURGE, if its name is free.";
  }

  @Override
  public List<Argument<?>> arguments() {
    return List.of(Argument.TABLE);
  }

  @Override
  public StructType results() {
    return StructType.fromDDL("current_snapshot_id BIGINT, location STRING");
  }

  @Override
  public List<Row> run(Call call) {
    Identifier id = call.identifier(call.get(Argument.TABLE));
    if (call.catalogName().equalsIgnoreCase("spark_catalog")) {
      checkRoomInSparksCatalog(call, id);
    }
    TableMetadata table =
        new Undrop(call.tables().catalog(), Cleanups.of(call.tables().storage()))
            .run(new TableName(List.of(id.namespace()), id.name()));
    return List.of(
        RowFactory.create(
            table.currentSnapshot().map(Snapshot::id).orElse(null), table.location()));
  }

  /** Serac's tables may be kept apart from Spark's, and then know nothing of them. */
  private static void checkRoomInSparksCatalog(Call call, Identifier id) {
    if (id.namespace().length != 1 || !SessionTable.hasDatabase(id.namespace()[0])) {
      throw NamespaceRegistry.missing(List.of(id.namespace()));
    } else if (call.spark().catalog().tableExists(call.sqlName(id))) {
      throw ErrorCode.TABLE_EXISTS.error("The name %s is in use. Drop or rename what has it.", id);
    }
  }
}
