package io.serac.spark.migration;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ObjectArrays;
import io.serac.core.catalog.Catalog;
import io.serac.core.catalog.FileSystemCatalog;
import io.serac.core.catalog.NamespaceRegistry;
import io.serac.core.catalog.TableName;
import io.serac.core.define.TableDefinition;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.TableMetadata;
import io.serac.spark.SeracCatalog;
import io.serac.spark.call.Call;
import io.serac.spark.catalog.Tables;
import io.serac.spark.compat.CatalogPlugins;
import io.serac.spark.compat.SessionTable;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.table.SeracTable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;

/** A name in one of Serac's catalogs, whether or not it has a table. */
record Destination(String catalog, Tables tables, Identifier id) {

  /** A name as the procedure's catalog reads it, unless it starts with another catalog's. */
  static Destination named(Call call, String name) {
    List<String> parts = Names.parse(name);
    Optional<CatalogPlugin> named =
        parts.size() > 2 ? CatalogPlugins.find(parts.get(0)) : Optional.empty();
    if (named.isEmpty()) {
      return new Destination(call.catalogName(), call.tables(), call.identifier(name));
    } else if (named.get() instanceof SeracCatalog ours) {
      String[] namespace = parts.subList(1, parts.size() - 1).toArray(String[]::new);
      return new Destination(
          ours.name(), ours.tables(), Identifier.of(namespace, parts.get(parts.size() - 1)));
    }
    throw ErrorCode.INVALID_NAME.error(
        "The catalog %s is not Serac's, so it cannot hold %s. Name another.", parts.get(0), name);
  }

  /**
   * Where a table of Spark's catalog goes: the procedure's catalog, unless the name starts with
   * {@code spark_catalog} and that can hold it.
   */
  static Destination inPlaceOf(Call call, String typed, Identifier id) {
    if (Names.parse(typed).get(0).equalsIgnoreCase(Names.SESSION_CATALOG)
        && CatalogPlugins.find(Names.SESSION_CATALOG).orElse(null)
            instanceof SeracCatalog session) {
      return new Destination(session.name(), session.tables(), id);
    }
    return new Destination(call.catalogName(), call.tables(), id);
  }

  Destination sibling(String name) {
    return new Destination(catalog, tables, Identifier.of(id.namespace(), name));
  }

  boolean isInSessionCatalog() {
    return catalog.equalsIgnoreCase(Names.SESSION_CATALOG);
  }

  String sqlName() {
    return Names.quote(
        ObjectArrays.concat(catalog, ObjectArrays.concat(id.namespace(), id.name())));
  }

  /** The entry of the same name in Spark's catalog. In a shared metastore, it may be this table. */
  Optional<SessionTable> namesake() {
    return id.namespace().length == 1
        ? SessionTable.find(id.namespace()[0], id.name())
        : Optional.empty();
  }

  Optional<LoadedTable> find() {
    try {
      return tables.loadIgnoringWap(id) instanceof SeracTable table
          ? Optional.of(table.loaded())
          : Optional.empty();
    } catch (NoSuchTableException e) {
      return Optional.empty();
    }
  }

  void checkFree() {
    if (tables.exists(id) || (isInSessionCatalog() && namesake().isPresent())) {
      throw ErrorCode.TABLE_EXISTS.error(
          "Table %s already exists. Choose another name.", sqlName());
    }
  }

  LoadedTable draft(TableDefinition definition, Optional<String> location) {
    List<String> namespace = List.of(id.namespace());
    // A session catalog that keeps its tables apart has a hidden twin of each database.
    if (isInSessionCatalog() && tables.catalog().namespace(namespace).isEmpty()) {
      if (namespace.size() != 1 || !SessionTable.hasDatabase(namespace.get(0))) {
        throw NamespaceRegistry.missing(namespace);
      }
      tables.catalog().createNamespace(namespace, Map.of());
    }
    return tables.draft(id, definition, location);
  }

  /** A filesystem catalog cannot rename, so there the table is registered anew and then dropped. */
  void moveTo(Destination other, TableMetadata table) {
    Catalog store = tables.catalog();
    if (!(store instanceof FileSystemCatalog)) {
      other.checkFree();
      store.renameTable(tableName(), other.tableName());
      return;
    } else if (other.equals(this) || !other.holdsTwinOf(table)) {
      other.checkFree();
      store.register(other.tableName(), requireNonNull(table.file()));
    }
    store.dropTable(tableName(), false);
  }

  /** As a move that was killed leaves it, unless either name has been written to since. */
  private boolean holdsTwinOf(TableMetadata table) {
    return find()
        .map(LoadedTable::metadata)
        .filter(twin -> Objects.equals(twin.uuid(), table.uuid()))
        .filter(twin -> twin.refs().equals(table.refs()))
        .isPresent();
  }

  private TableName tableName() {
    return new TableName(List.of(id.namespace()), id.name());
  }
}
