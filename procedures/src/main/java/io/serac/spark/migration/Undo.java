package io.serac.spark.migration;

import io.serac.core.define.Alteration;
import io.serac.core.define.Change;
import io.serac.core.define.TableChanges;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.migration.MigrationProperties;
import io.serac.core.migration.SourceLink;
import io.serac.spark.call.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Identifier;

/**
 * Gives a backup its name again. The Serac table moves away first and forgets the backup last, so a
 * call that was killed can be run again.
 *
 * @param restored the Hive table's name
 * @param kept the Serac table's
 */
public record Undo(String restored, String kept) {
  private static final String SUFFIX = "_serac_";

  public static Undo run(Call call, String typed, Optional<String> keepAs) {
    Identifier id = Names.sessionTable(typed, call.catalogName());
    String database = id.namespace()[0];
    Destination current = Destination.inPlaceOf(call, typed, id);
    Destination aside = current.sibling(Names.fold(keepAs.orElse(id.name() + SUFFIX)));
    Destination holder = current.find().isPresent() ? current : aside;
    TableMetadata table =
        holder
            .find()
            .orElseThrow(
                () ->
                    ErrorCode.TABLE_NOT_FOUND.error(
                        "There is no Serac table %s.", current.sqlName()))
            .metadata();
    Backup backup = backupOf(table, current);

    // In a catalog of its own, the Serac table is in nobody's way.
    boolean movesAway =
        current.isInSessionCatalog() || current.namesake().filter(TableSource::isSerac).isPresent();
    if (holder.equals(current) && (movesAway || keepAs.isPresent())) {
      SparkSession.active().catalog().uncacheTable(current.sqlName());
      current.moveTo(aside, table);
      holder = aside;
    }
    Backup back = backup.renamed(id.name());
    String restored = Names.inSession(database, id.name());
    // Once it is released, nothing else tells it from another table of that name.
    alter(
        holder,
        List.of(TableChanges.setProperty(MigrationProperties.BACKUP_TABLE.key(), restored)));
    back.release();
    List<Change> changes = new ArrayList<>();
    changes.add(TableChanges.unsetProperty(MigrationProperties.BACKUP_TABLE.key()));
    changes.add(TableChanges.unsetProperty(Migration.MIGRATED));
    if (SourceLink.in(table).isPresent()) {
      changes.add(TableChanges.setProperty(MigrationProperties.SOURCE_TABLE.key(), restored));
    }
    alter(holder, changes);
    return new Undo(restored, holder.sqlName());
  }

  private static void alter(Destination table, List<Change> changes) {
    table.find().orElseThrow().committer().commit(new Alteration(changes));
  }

  /** Under the backup's name, or already under its own. */
  private static Backup backupOf(TableMetadata table, Destination current) {
    String recorded =
        MigrationProperties.BACKUP_TABLE
            .find(table.properties())
            .orElseThrow(
                () ->
                    refusal(
                        current,
                        "it was not migrated by Serac, or has adopted its backup's files"));
    Identifier id = Names.sessionTable(recorded, Names.SESSION_CATALOG);
    Optional<Backup> backup =
        Backup.find(id.namespace()[0], id.name()).filter(found -> found.isOf(table));
    Optional<Backup> inPlace =
        current.namesake().filter(found -> !TableSource.isSerac(found)).map(Backup::new);
    if (backup.isPresent() && inPlace.isPresent()) {
      throw refusal(current, "another table has taken the name in spark_catalog");
    } else if (backup.isPresent() && !id.namespace()[0].equals(current.id().namespace()[0])) {
      throw refusal(current, "it has left the database of its backup " + recorded);
    }
    boolean isRenamed = id.equals(current.id());
    return backup
        .or(() -> inPlace.filter(found -> isRenamed || found.isMarkedFor(table)))
        .orElseThrow(() -> refusal(current, "its backup " + recorded + " is gone"));
  }

  private static SeracException refusal(Destination table, String cause) {
    return ErrorCode.MIGRATION_REFUSED.error(
        "Cannot undo the migration of %s: %s. Nothing was changed. CREATE TABLE AS SELECT can copy"
            + " the rows into a Hive table.",
        table.sqlName(), cause);
  }
}
