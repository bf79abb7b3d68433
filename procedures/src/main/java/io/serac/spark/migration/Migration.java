package io.serac.spark.migration;

import io.serac.core.define.Alteration;
import io.serac.core.define.TableChanges;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.migration.MigrationProperties;
import io.serac.core.migration.SourceLink;
import io.serac.spark.call.Call;
import io.serac.spark.compat.SessionTable;
import io.serac.spark.source.LoadedTable;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.sql.connector.catalog.Identifier;

/**
 * Replaces a table of Spark's catalog. After each step its rows can be read under one name or the
 * other, and a new call goes on from there:
 *
 * <ol>
 *   <li>check the files, or copy the rows;
 *   <li>make the source external;
 *   <li>give it the backup's name;
 *   <li>create the Serac table, with its files, in one commit;
 *   <li>mark the backup as finished, or drop it and adopt the files.
 * </ol>
 */
public final class Migration {
  static final String MIGRATED = "migrated";

  private final Destination destination;
  private final String database;
  private final String name;
  private final String backupName;
  private final Wishes wishes;

  public record Wishes(NewTable table, boolean dropsBackup, ImportSettings settings) {}

  Migration(Destination destination, String backupName, Wishes wishes) {
    this.destination = destination;
    this.database = destination.id().namespace()[0];
    this.name = destination.id().name();
    this.backupName = Names.fold(backupName);
    this.wishes = wishes;
    if (!backupName.matches("\\w+") || this.backupName.equals(name)) {
      throw ErrorCode.INVALID_NAME.error(
          "'%s' cannot name the backup. Use letters, digits and underscores, and not the table's own name.",
          backupName);
    }
  }

  public static Migration of(Call call, String table, Optional<String> backupName, Wishes wishes) {
    Identifier id = Names.sessionTable(table, call.catalogName());
    return new Migration(
        Destination.inPlaceOf(call, table, id),
        backupName.orElse(id.name() + Backup.SUFFIX),
        wishes);
  }

  /** Whether the Serac table is there, and the source no longer has its name. */
  boolean isCommitted() {
    return destination
            .find()
            .filter(table -> table.metadata().properties().containsKey(MIGRATED))
            .isPresent()
        && destination.namesake().filter(table -> !TableSource.isSerac(table)).isEmpty();
  }

  public Report run() {
    boolean wasCommitted = isCommitted();
    Report report =
        wasCommitted ? Report.NOTHING : Report.orObstacle(wishes.settings(), this::replace);
    if (!wishes.settings().isDryRun()) {
      finish(wasCommitted);
    }
    return report;
  }

  private Report replace() {
    SessionTable original = findSource();
    Source source = new TableSource(original);
    String backup = Names.inSession(database, backupName);
    LoadedTable table =
        wishes
            .table()
            .with(MIGRATED, "true")
            .with(MigrationProperties.BACKUP_TABLE.key(), backup)
            .draft(source, destination, wishes.settings());
    Import work = new Import(source, table, wishes.settings());
    AtomicBoolean isTouched = new AtomicBoolean();
    try {
      return work.create(
          backup,
          () -> {
            // If a rival call has set the source aside, it is not this one's to put back.
            SessionTable now =
                SessionTable.find(database, original.name())
                    .filter(found -> !TableSource.isSerac(found))
                    .orElseThrow(() -> TableSource.missing(destination.id()));
            isTouched.set(true);
            setAside(now, original, work);
          });
    } catch (Exception e) { // Spark throws its checked exceptions undeclared
      boolean mayBeCommitted =
          e instanceof SeracException ours && ours.code() == ErrorCode.COMMIT_STATE_UNKNOWN;
      if (isTouched.get() && !mayBeCommitted) {
        putBack(e);
      }
      throw e;
    }
  }

  /** The table under its own name, or else where a call that was killed left it. */
  private SessionTable findSource() {
    if (destination.find().isPresent()) {
      throw ErrorCode.TABLE_EXISTS.error("%s is already a Serac table.", destination.sqlName());
    }
    Optional<Backup> original = Backup.find(database, name);
    Optional<Backup> backup = Backup.find(database, backupName);
    if (original.flatMap(Backup::origin).isPresent()) {
      throw ErrorCode.MIGRATION_REFUSED.error(
          "%s is the backup of %s. Migrate that name.",
          name, original.get().origin().orElseThrow());
    } else if (original.isPresent() && (backup.isPresent() || isTakenBySerac(backupName))) {
      throw ErrorCode.TABLE_EXISTS.error(
          "The backup's name %s.%s is taken. Drop that table, or give a backup_table_name.",
          database, backupName);
    }
    return original
        .or(() -> backup.filter(this::isOurs))
        .orElseThrow(() -> TableSource.missing(destination.id()))
        .table();
  }

  private boolean isTakenBySerac(String other) {
    return destination.isInSessionCatalog() && destination.sibling(other).find().isPresent();
  }

  /** One without a mark is what a killed migration of Iceberg's leaves. */
  private boolean isOurs(Backup backup) {
    return backup.origin().map(name::equals).orElse(backupName.equals(name + Backup.SUFFIX));
  }

  private void setAside(SessionTable now, SessionTable planned, Import work) {
    SessionTable backup = new Backup(now).protect(name).renamed(backupName).table();
    if (!backup.schema().equals(planned.schema())
        || !work.isUpToDateWith(new TableSource(backup))) {
      throw ErrorCode.COMMIT_CONFLICT.error(
          "%s.%s was written to while it was migrated, and is left as it was. Pause its writers,"
              + " and run the call again.",
          database, name);
    }
  }

  /** A rival call may have finished meanwhile, and then the backup is its own. */
  private void putBack(Exception failure) {
    try {
      if (!isCommitted()) {
        Backup.find(database, name)
            .or(
                () ->
                    Backup.find(database, backupName)
                        .filter(this::isOurs)
                        .map(backup -> backup.renamed(name)))
            .ifPresent(Backup::release);
      }
    } catch (Exception e) {
      failure.addSuppressed(e);
    }
  }

  private void finish(boolean wasCommitted) {
    LoadedTable table = destination.find().orElseThrow(() -> TableSource.missing(destination.id()));
    Optional<String> recorded =
        MigrationProperties.BACKUP_TABLE.find(table.metadata().properties());
    Optional<Backup> backup =
        recorded
            .map(text -> Names.sessionTable(text, Names.SESSION_CATALOG))
            .flatMap(id -> Backup.find(id.namespace()[0], id.name()))
            .filter(found -> found.origin().equals(Optional.of(name)))
            .filter(found -> found.isOf(table.metadata()));
    if (!wishes.dropsBackup()) {
      backup.ifPresent(found -> found.markFinished(table.metadata()));
      return;
    }
    if (wasCommitted) {
      backup.ifPresent(found -> checkCaughtUp(found, table));
    }
    backup.ifPresent(Backup::drop);
    // After a later import, some of the borrowed files are not the backup's.
    if (recorded.isPresent()
        && SourceLink.in(table.metadata()).map(SourceLink::source).equals(recorded)) {
      Imports.adopt(table);
    } else if (recorded.isPresent()) {
      table
          .committer()
          .commit(
              Alteration.of(TableChanges.unsetProperty(MigrationProperties.BACKUP_TABLE.key())));
    }
  }

  /** Rows that reached the backup since the last sync would be in no table once it is dropped. */
  private void checkCaughtUp(Backup backup, LoadedTable table) {
    Source source = new TableSource(backup.table());
    Set<String> itsNames = Set.of(source.name(), Names.inSession(database, name));
    // A rewrite leaves no link, and then the time of its commit stands in.
    Optional<Long> newestTaken =
        SourceLink.in(table.metadata())
            .filter(link -> itsNames.contains(link.source()))
            .map(SourceLink::modifiedMillis)
            .or(() -> ImportCommit.latestMillis(table.metadata(), itsNames));
    if (newestTaken.isPresent()
        && source.list(new Lister(table.storage(), wishes.settings())).files().stream()
            .anyMatch(file -> file.modifiedMillis() > newestTaken.orElseThrow())) {
      throw ErrorCode.MIGRATION_REFUSED.error(
          "%s has newer files than the table took from it. Call sync_files first. Or copy or give"
              + " up their rows, and use DROP TABLE and adopt_files.",
          source.name());
    }
  }
}
