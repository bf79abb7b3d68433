package io.serac.spark.catalog;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.serac.core.audit.MainGuard;
import io.serac.core.catalog.Catalog;
import io.serac.core.catalog.TableName;
import io.serac.core.define.DefineTable;
import io.serac.core.define.TableDefinition;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.maintenance.Purge;
import io.serac.core.metadata.Pin;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.TableMetadata;
import io.serac.spark.feed.ChangesTable;
import io.serac.spark.inspect.MetadataTables;
import io.serac.spark.maintenance.Cleanups;
import io.serac.spark.source.AuditSession;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.storage.SparkStorage;
import io.serac.spark.upsert.UniqueKeys;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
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
  private static final Set<ErrorCode> UNREADABLE =
      Set.of(
          ErrorCode.CORRUPT_FILE,
          ErrorCode.FILE_NOT_FOUND,
          ErrorCode.ENCRYPTED_TABLE,
          ErrorCode.UNSUPPORTED_FORMAT_VERSION);

  /** A version, with the pointer that loaded it and so knows the way to its files. */
  private record Found(NamedTable table, TableMetadata metadata) {
    static Optional<Found> at(NamedTable table) {
      return table.pointer().current().map(metadata -> new Found(table, metadata));
    }
  }

  /** Plans print this, so it leaves out the options, which may hold secrets. */
  @Override
  public String toString() {
    return "Tables[" + qualifier + "]";
  }

  public Table load(Identifier id) throws NoSuchTableException {
    return find(id, null, AuditSession.active()::pin).orElseThrow(() -> missing(id));
  }

  /** As procedures see a table: its plain name means main, whatever the session's WAP branch. */
  public Table loadIgnoringWap(Identifier id) throws NoSuchTableException {
    return find(id, null, Pin::ofMain).orElseThrow(() -> missing(id));
  }

  public Table load(Identifier id, Function<TableMetadata, Pin> travel)
      throws NoSuchTableException {
    return find(id, travel, travel).orElseThrow(() -> missing(id));
  }

  /** A table of exactly this name wins over a metadata table or a state of another. */
  private Optional<Table> find(
      Identifier id,
      @Nullable Function<TableMetadata, Pin> travel,
      Function<TableMetadata, Pin> plain) {
    Function<TableMetadata, Pin> pin = requireNonNullElse(travel, Pin::ofMain);
    Optional<Found> exact = lookUp(id);
    if (exact.isPresent() || !hasSuffix(id)) {
      return exact.map(
          found -> found.table().open(found.metadata(), plain.apply(found.metadata())));
    }
    Optional<Found> current = lookUp(ownerOf(id));
    if (current.isEmpty()) {
      return Optional.empty();
    }
    NamedTable owner = current.get().table();
    TableMetadata metadata = current.get().metadata();
    if (MetadataTables.isKind(id.name())) {
      return MetadataTables.find(
          id.name(), owner.name(), metadata, pin.apply(metadata), owner.storage());
    }
    if (id.name().equalsIgnoreCase(ChangesTable.SUFFIX)) {
      return Optional.of(new ChangesTable(owner.open(metadata, plain.apply(metadata)).loaded()));
    }
    if (travel != null) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "%s already names a state of %s. Use either that name or AS OF.",
          id.name(), owner.name());
    }
    return Optional.of(owner.open(metadata, Selectors.pin(metadata, id.name())));
  }

  /** A name that no table could have may still mean a branch, or files as in parquet.`/path`. */
  private Optional<Found> lookUp(Identifier id) {
    try {
      return Found.at(named(id));
    } catch (SeracException e) {
      if (e.code() == ErrorCode.INVALID_NAME) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** True also of a damaged table, so that it can be dropped. */
  public boolean exists(Identifier id) {
    try {
      return find(id, null, Pin::ofMain).isPresent();
    } catch (SeracException e) {
      if (UNREADABLE.contains(e.code())) {
        return true;
      }
      throw e;
    }
  }

  public Table create(Identifier id, TableInfo info) throws TableAlreadyExistsException {
    NamedTable table = named(id);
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
    if (current(id).isPresent()) {
      throw new TableAlreadyExistsException(id);
    }
    return stage(id, announce(id, info), info);
  }

  public StagedTable stageReplace(Identifier id, TableInfo info) throws NoSuchTableException {
    return stage(id, current(id).orElseThrow(() -> missing(id)), info);
  }

  public StagedTable stageCreateOrReplace(Identifier id, TableInfo info) {
    return stage(id, current(id).orElseGet(() -> announce(id, info)), info);
  }

  private Found announce(Identifier id, TableInfo info) {
    NamedTable table = named(id);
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
    Found found = current(id).orElseThrow(() -> missing(id));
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
    AuditSession.active().checkMayDrop(named(id).pointer());
    boolean dropped = catalog.dropTable(nameOf(id), false);
    if (!dropped) {
      refuseSuffix(id);
    }
    return dropped;
  }

  /** The name goes first: a crash then leaves orphans, not a table with missing files. */
  public boolean purge(Identifier id) {
    AuditSession.active().checkMayDrop(named(id).pointer());
    Optional<Found> found = current(id);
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
    NamedTable table = named(id);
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
    if (current(from).isEmpty()) {
      throw missing(from);
    }
    if (current(to).isPresent()) {
      throw new TableAlreadyExistsException(to);
    }
    catalog.renameTable(nameOf(from), nameOf(to));
  }

  /** The table that a DDL statement names. */
  private Optional<Found> current(Identifier id) {
    Optional<Found> current = Found.at(named(id));
    if (current.isEmpty()) {
      refuseSuffix(id);
    }
    return current;
  }

  private void refuseSuffix(Identifier id) {
    if (hasSuffix(id) && lookUp(ownerOf(id)).isPresent()) {
      throw ErrorCode.READ_ONLY.error(
          "%s has no definition of its own. Name the table %s instead.", id, ownerOf(id));
    }
  }

  private static boolean hasSuffix(Identifier id) {
    return id.namespace().length > 0 && Selectors.isSuffix(id.name());
  }

  private static Identifier ownerOf(Identifier id) {
    int last = id.namespace().length - 1;
    return Identifier.of(Arrays.copyOf(id.namespace(), last), id.namespace()[last]);
  }

  private NamedTable named(Identifier id) {
    TableName name = nameOf(id);
    String sqlName =
        Stream.of(List.of(catalogName), name.namespace(), List.of(name.name()))
            .flatMap(List::stream)
            .map(QuotingUtils::quoteIdentifier)
            .collect(joining("."));
    return new NamedTable(qualifier + name, sqlName, catalog.table(name), storage);
  }

  private static TableName nameOf(Identifier id) {
    return new TableName(List.of(id.namespace()), id.name());
  }

  private static NoSuchTableException missing(Identifier id) {
    return new NoSuchTableException(id);
  }
}
