package io.serac.spark.catalog;

import static io.serac.spark.catalog.Lookup.nameOf;

import io.serac.core.audit.MainGuard;
import io.serac.core.catalog.Catalog;
import io.serac.core.define.DefineTable;
import io.serac.core.define.TableDefinition;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.maintenance.Purge;
import io.serac.core.metadata.Pin;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.TableMetadata;
import io.serac.spark.catalog.Lookup.Found;
import io.serac.spark.maintenance.Cleanups;
import io.serac.spark.source.AuditSession;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.storage.SparkStorage;
import io.serac.spark.upsert.UniqueKeys;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.jspecify.annotations.Nullable;

/**
 * A catalog's tables, under Spark's identifiers and with Spark's exceptions.
 *
 * @param qualifier what precedes a table's name when it is shown
 */
public record Tables(
    String catalogName,
    String qualifier,
    Catalog catalog,
    SparkStorage storage,
    Map<String, String> options) {
  /** Plans print this, so it leaves out the options, which may hold secrets. */
  @Override
  public String toString() {
    return "Tables[" + qualifier + "]";
  }

  public Table load(Identifier id) throws NoSuchTableException {
    return lookup().find(id, null, AuditSession.active()::pin).orElseThrow(() -> missing(id));
  }

  /** As procedures see a table: its plain name means main, whatever the session's WAP branch. */
  public Table loadIgnoringWap(Identifier id) throws NoSuchTableException {
    return lookup().find(id, null, Pin::ofMain).orElseThrow(() -> missing(id));
  }

  public Table load(Identifier id, Function<TableMetadata, Pin> travel)
      throws NoSuchTableException {
    return lookup().find(id, travel, travel).orElseThrow(() -> missing(id));
  }

  /** True also of a damaged table, so that it can be dropped. */
  public boolean exists(Identifier id) {
    return lookup().exists(id);
  }

  /** A table's full name, quoted so that SQL reads it back whatever characters it holds. */
  public String sqlName(Identifier id) {
    return lookup().sqlName(id);
  }

  public Table create(Identifier id, TableInfo info) throws TableAlreadyExistsException {
    NamedTable table = lookup().named(id);
    TableMetadata blank = blank(id, info);
    try {
      return table.open(table.commit(blank, define(blank, info, true)));
    } catch (SeracException e) {
      if (e.code() == ErrorCode.TABLE_EXISTS) {
        throw new TableAlreadyExistsException(id);
      }
      throw e;
    }
  }

  public StagedTable stageCreate(Identifier id, TableInfo info) throws TableAlreadyExistsException {
    if (lookup().current(id).isPresent()) {
      throw new TableAlreadyExistsException(id);
    }
    return stage(id, announce(id, info), info);
  }

  public StagedTable stageReplace(Identifier id, TableInfo info) throws NoSuchTableException {
    return stage(id, lookup().current(id).orElseThrow(() -> missing(id)), info);
  }

  public StagedTable stageCreateOrReplace(Identifier id, TableInfo info) {
    return stage(id, lookup().current(id).orElseGet(() -> announce(id, info)), info);
  }

  private Found announce(Identifier id, TableInfo info) {
    NamedTable table = lookup().named(id);
    TableMetadata blank = blank(id, info);
    return new Found(table, table.pointer().stage(blank, define(blank, info, false).preview()));
  }

  private StagedTable stage(Identifier id, Found found, TableInfo info) {
    TableMetadata seen = found.metadata();
    String requested = info.properties().get(TableCatalog.PROP_LOCATION);
    if (seen.file() != null
        && requested != null
        && !storage.qualify(requested).equals(storage.qualify(seen.location()))) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "REPLACE cannot move %s from %s. Leave LOCATION out.", id, seen.location());
    }
    if (seen.file() != null) {
      AuditSession.active().checkMayChangeMain(seen);
    }
    return new StagedDefinition(
        found.table(), define(seen, info, false), () -> define(seen, info, true));
  }

  private DefineTable define(TableMetadata seen, TableInfo info, boolean withDefaults) {
    return new DefineTable(seen, Definitions.of(info, options, withDefaults));
  }

  private TableMetadata blank(Identifier id, TableInfo info) {
    String location = locationFor(id, info.properties().get(TableCatalog.PROP_LOCATION));
    return TableMetadata.blank(UUID.randomUUID().toString(), location);
  }

  private String locationFor(Identifier id, @Nullable String requested) {
    return catalog.locationFor(nameOf(id), Optional.ofNullable(requested).map(storage::qualify));
  }

  public Table alter(Identifier id, TableChange... changes) throws NoSuchTableException {
    Found found = lookup().current(id).orElseThrow(() -> missing(id));
    NamedTable table = found.table();
    TableMetadata seen = found.metadata();
    for (TableChange change : changes) {
      if (change instanceof TableChange.AddConstraint add
          && add.validatedTableVersion() != null
          && !add.validatedTableVersion().equals(table.open(seen).version())) {
        throw ErrorCode.COMMIT_CONFLICT.error(
            "Table %s was changed while its rows were checked against the constraint. Nothing was"
                + " committed; run the statement again.",
            table.name());
      }
    }
    // Spark has checked a new constraint against the WAP branch, which says nothing of main.
    if (!Ref.MAIN.equals(AuditSession.active().pin(seen).branch())
        && Stream.of(changes).anyMatch(TableChange.AddConstraint.class::isInstance)) {
      throw MainGuard.refusal(AuditSession.BRANCH.key(), seen);
    }
    Alterations alterations = new Alterations(seen, requested -> locationFor(id, requested));
    return table.open(
        table.commit(seen, UniqueKeys.after(table.open(seen).loaded(), alterations.of(changes))));
  }

  public boolean drop(Identifier id) {
    AuditSession.active().checkMayDrop(lookup().named(id).pointer());
    boolean dropped = catalog.dropTable(nameOf(id), false);
    if (!dropped) {
      lookup().refuseSuffix(id);
    }
    return dropped;
  }

  /** The name goes first: a crash then leaves orphans, not a table with missing files. */
  public boolean purge(Identifier id) {
    AuditSession.active().checkMayDrop(lookup().named(id).pointer());
    Optional<Found> found = lookup().current(id);
    if (found.isEmpty()) {
      return false;
    }
    TableMetadata seen = found.get().metadata();
    Purge purge = new Purge(Cleanups.of(found.get().table().storage()), seen);
    if (!catalog.purgeTable(nameOf(id), seen)) {
      return false;
    }
    purge.deleteContents();
    return true;
  }

  /** A table that does not exist yet. Its first commit creates it, even with no rows. */
  public LoadedTable draft(Identifier id, TableDefinition given, Optional<String> location) {
    Map<String, String> properties =
        Definitions.checked(CatalogOptions.tableProperties(options, given.properties()));
    TableDefinition definition =
        new TableDefinition(given.columns(), given.partitioning(), properties);
    NamedTable table = lookup().named(id);
    TableMetadata blank =
        TableMetadata.blank(
            UUID.randomUUID().toString(),
            catalog.locationForSuccessor(nameOf(id), location.map(storage::qualify)));
    TableMetadata staged =
        table.pointer().stage(blank, new DefineTable(blank, definition).preview());
    DefineTable define = new DefineTable(staged, definition);
    return table
        .open(define.preview())
        .loaded()
        .committingWith(first -> table.commit(staged, define.andThen(first)));
  }

  public void rename(Identifier from, Identifier to)
      throws NoSuchTableException, TableAlreadyExistsException {
    if (lookup().current(from).isEmpty()) {
      throw missing(from);
    }
    if (lookup().current(to).isPresent()) {
      throw new TableAlreadyExistsException(to);
    }
    catalog.renameTable(nameOf(from), nameOf(to));
  }

  private Lookup lookup() {
    return new Lookup(catalogName, qualifier, catalog, storage);
  }

  private static NoSuchTableException missing(Identifier id) {
    return new NoSuchTableException(id);
  }
}
