package io.serac.spark;

import com.google.common.base.Splitter;
import io.serac.core.catalog.Catalog;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.Pin;
import io.serac.spark.call.Routines;
import io.serac.spark.catalog.CatalogOptions;
import io.serac.spark.catalog.NamedView;
import io.serac.spark.catalog.Namespaces;
import io.serac.spark.catalog.Tables;
import io.serac.spark.compat.SparkVersions;
import io.serac.spark.compat.SparkViews;
import io.serac.spark.function.SystemFunctions;
import io.serac.spark.storage.SparkStorage;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NamespaceAlreadyExistsException;
import org.apache.spark.sql.catalyst.analysis.NoSuchFunctionException;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.NonEmptyNamespaceException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.connector.catalog.FunctionCatalog;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.NamespaceChange;
import org.apache.spark.sql.connector.catalog.ProcedureCatalog;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.StagingTableCatalog;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalogCapability;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.connector.catalog.TableWritePrivilege;
import org.apache.spark.sql.connector.catalog.functions.UnboundFunction;
import org.apache.spark.sql.connector.catalog.procedures.UnboundProcedure;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The catalog that {@code spark.sql.catalog.NAME} names. It caches no table, so none is stale. */
@SuppressWarnings("NullAway.Init") // Spark calls initialize before anything else
public class SeracCatalog
    implements StagingTableCatalog, SupportsNamespaces, FunctionCatalog, ProcedureCatalog {
  private String name;
  private CaseInsensitiveStringMap options;
  private Tables tables;
  private Namespaces namespaces;

  @Override
  public void initialize(String name, CaseInsensitiveStringMap options) {
    SparkVersions.checkRunning();
    this.name = name;
    this.options = options;
    Map<String, String> hadoop = CatalogOptions.HADOOP.family(options.asCaseSensitiveMap());
    tables =
        open(
            options,
            SparkStorage.of(SparkSession.active(), hadoop)
                .withOptions(options.asCaseSensitiveMap()));
    namespaces = new Namespaces(tables.catalog());
  }

  Tables open(CaseInsensitiveStringMap options, SparkStorage storage) {
    Catalog catalog = CatalogOptions.open(name, options, storage);
    return new Tables(name, name + ".", catalog, storage, options.asCaseSensitiveMap());
  }

  public Tables tables() {
    return tables;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String[] defaultNamespace() {
    return Splitter.on('.')
        .omitEmptyStrings()
        .splitToList(CatalogOptions.DEFAULT_NAMESPACE.from(options))
        .toArray(String[]::new);
  }

  @Override
  public Set<TableCatalogCapability> capabilities() {
    return Set.of(
        TableCatalogCapability.SUPPORT_COLUMN_DEFAULT_VALUE,
        TableCatalogCapability.SUPPORT_TABLE_CONSTRAINT);
  }

  @Override
  public boolean useNullableQuerySchema() {
    return CatalogOptions.NULLABLE_QUERY_SCHEMA.from(options);
  }

  @Override
  public Identifier[] listTables(String[] namespace) throws NoSuchNamespaceException {
    return namespaces.tables(namespace);
  }

  @Override
  public boolean tableExists(Identifier id) {
    return tables.exists(id);
  }

  @Override
  public Table loadTable(Identifier id) throws NoSuchTableException {
    try {
      return tables.load(id);
    } catch (NoSuchTableException e) {
      return view(id).open().orElseThrow(() -> e);
    }
  }

  /** Given a view, {@code saveAsTable} would write to its namesake in the session catalog. */
  @Override
  public Table loadTable(Identifier id, Set<TableWritePrivilege> privileges)
      throws NoSuchTableException {
    Table table = loadTable(id);
    if (SparkViews.uuidOf(table).isPresent()) {
      throw ErrorCode.READ_ONLY.error("%s is a view. Write to a table.", view(id));
    }
    return table;
  }

  public NamedView view(Identifier id) {
    return new NamedView(name, tables.catalog(), id);
  }

  @Override
  public Table loadTable(Identifier id, String version) throws NoSuchTableException {
    return tables.load(id, table -> Pin.ofVersion(table, version));
  }

  @Override
  public Table loadTable(Identifier id, long micros) throws NoSuchTableException {
    return tables.load(
        id, table -> Pin.ofSnapshot(table, table.snapshotAt(Math.floorDiv(micros, 1000))));
  }

  @Override
  public Table createTable(Identifier id, TableInfo info) throws TableAlreadyExistsException {
    return tables.create(id, info);
  }

  @Override
  public StagedTable stageCreate(Identifier id, TableInfo info) throws TableAlreadyExistsException {
    return tables.stageCreate(id, info);
  }

  @Override
  public StagedTable stageReplace(Identifier id, TableInfo info) throws NoSuchTableException {
    return tables.stageReplace(id, info);
  }

  @Override
  public StagedTable stageCreateOrReplace(Identifier id, TableInfo info) {
    return tables.stageCreateOrReplace(id, info);
  }

  @Override
  public Table alterTable(Identifier id, TableChange... changes) throws NoSuchTableException {
    return tables.alter(id, changes);
  }

  @Override
  public boolean dropTable(Identifier id) {
    return tables.drop(id);
  }

  @Override
  public boolean purgeTable(Identifier id) {
    return tables.purge(id);
  }

  @Override
  public void renameTable(Identifier from, Identifier to)
      throws NoSuchTableException, TableAlreadyExistsException {
    tables.rename(from, withoutOwnName(to));
  }

  /** Spark passes the target of a RENAME as it was typed, perhaps with the catalog's name. */
  public Identifier withoutOwnName(Identifier id) {
    String[] namespace = id.namespace();
    return namespace.length > 1
            && namespace[0].equalsIgnoreCase(name)
            && !namespaceExists(namespace)
        ? Identifier.of(Arrays.copyOfRange(namespace, 1, namespace.length), id.name())
        : id;
  }

  @Override
  public String[][] listNamespaces() throws NoSuchNamespaceException {
    return namespaces.children(new String[0]);
  }

  @Override
  public String[][] listNamespaces(String[] namespace) throws NoSuchNamespaceException {
    return namespaces.children(namespace);
  }

  @Override
  public Map<String, String> loadNamespaceMetadata(String[] namespace)
      throws NoSuchNamespaceException {
    return namespaces.properties(namespace);
  }

  @Override
  public void createNamespace(String[] namespace, Map<String, String> properties)
      throws NamespaceAlreadyExistsException {
    namespaces.create(namespace, properties);
  }

  @Override
  public void alterNamespace(String[] namespace, NamespaceChange... changes)
      throws NoSuchNamespaceException {
    namespaces.alter(namespace, changes);
  }

  @Override
  public boolean dropNamespace(String[] namespace, boolean cascade)
      throws NoSuchNamespaceException, NonEmptyNamespaceException {
    return namespaces.drop(namespace, cascade);
  }

  @Override
  public Identifier[] listFunctions(String[] namespace) throws NoSuchNamespaceException {
    if (!SystemFunctions.areIn(namespace) && !namespaceExists(namespace)) {
      throw new NoSuchNamespaceException(namespace);
    }
    return SystemFunctions.names().stream()
        .map(function -> Identifier.of(namespace, function))
        .filter(this::functionExists)
        .toArray(Identifier[]::new);
  }

  @Override
  public UnboundFunction loadFunction(Identifier id) throws NoSuchFunctionException {
    return SystemFunctions.find(id).orElseThrow(() -> new NoSuchFunctionException(id));
  }

  @Override
  public Identifier[] listProcedures(String[] namespace) {
    return new Routines(this, tables).list(namespace);
  }

  @Override
  public UnboundProcedure loadProcedure(Identifier id) {
    return new Routines(this, tables).load(id);
  }
}
