package io.serac.core.catalog;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Maps;
import io.serac.core.catalog.Warehouse.Kind;
import io.serac.core.codec.MetadataJson;
import io.serac.core.codec.NamespaceJson;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.option.TableProperties;
import io.serac.core.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A catalog that is nothing but folders: {@code warehouse/namespace/table}. It is laid out as
 * Iceberg's Hadoop catalog is, so that both open one warehouse.
 */
public final class FileSystemCatalog implements Catalog {
  private static final Logger LOG = LoggerFactory.getLogger(FileSystemCatalog.class);
  private static final String LOCATION = NamespaceRegistry.LOCATION;

  private final Storage storage;
  private final Warehouse warehouse;

  public FileSystemCatalog(Storage storage, String warehouse) {
    this.storage = storage;
    this.warehouse = new Warehouse(storage, withoutTrailingSlash(warehouse));
  }

  /** The table in a folder, which need not lie in any warehouse. */
  public static TablePointer atLocation(Storage storage, String tableFolder) {
    VersionFiles files = new VersionFiles(storage, withoutTrailingSlash(tableFolder));
    return new FolderPointer(files, () -> checkNoTableIn(files));
  }

  /** The version that a metadata file's name gives it in such a catalog, or else 0. */
  public static long versionOf(String path) {
    return VersionFiles.versionOf(path);
  }

  @Override
  public TablePointer table(TableName name) {
    VersionFiles files = filesOf(name);
    return new FolderPointer(
        files,
        () -> {
          checkRoomFor(name);
          checkNoTableIn(files);
        });
  }

  @Override
  public String locationFor(TableName name, Optional<String> requested) {
    String folder = filesOf(name).tableFolder();
    if (requested.isPresent() && !isSameFolder(requested.get(), folder)) {
      throw fixedLocation();
    }
    checkRoomFor(name);
    return folder;
  }

  /**
   * Copies the file into the name's folder, which becomes the table's location. The copy forgets
   * the earlier metadata files, which are another catalog's to delete.
   */
  @Override
  public TableMetadata register(TableName name, String metadataFile) {
    VersionFiles files = filesOf(name);
    TableMetadata source = MetadataJson.read(storage, metadataFile);
    Runnable checkName =
        () -> {
          checkRoomFor(name);
          checkNoViewIn(storage, files.tableFolder());
          // The table's own folder may hold its versions under another kind of catalog's names.
          if (files.latest().isPresent() || !isSameFolder(source.location(), files.tableFolder())) {
            checkNoTableIn(files);
          }
        };
    checkName.run();
    Proposal move =
        Proposal.of(
            new Update.SetLocation(files.tableFolder()),
            new Update.RemoveProperties(Set.of(TableProperties.METADATA_PATH.key())));
    TableMetadata first = move.applyTo(source.detached(), source.lastUpdatedMillis());
    CommitOutcome outcome = new FolderPointer(files, checkName).swap(first, first, move);
    if (outcome instanceof CommitOutcome.Committed committed) {
      return committed.metadata();
    } else if (outcome instanceof CommitOutcome.Rejected rejected) {
      throw rejected.error();
    } else if (outcome instanceof CommitOutcome.Unknown unknown) {
      throw ErrorCode.COMMIT_STATE_UNKNOWN.error(
          unknown.cause(), "Cannot tell whether %s was registered. See SHOW TABLES.", name);
    }
    throw ErrorCode.TABLE_EXISTS.error("Table %s already exists.", name);
  }

  @Override
  public List<TableName> listTables(List<String> namespace) {
    String folder = existingFolder(namespace);
    return warehouse.subfolders(folder).stream()
        .filter(name -> warehouse.isTable(folder + "/" + name))
        .map(name -> new TableName(namespace, name))
        .toList();
  }

  @Override
  public boolean dropTable(TableName name, boolean purge) {
    VersionFiles files = filesOf(name);
    String suffix = FolderDrops.newSuffix();
    boolean existed =
        files.removeAll(purge ? storage::delete : file -> storage.move(file, file + suffix));
    if (purge && existed) {
      warehouse.prune(files.tableFolder());
    }
    return existed;
  }

  @Override
  public Drops drops() {
    return new FolderDrops(warehouse);
  }

  @Override
  public void renameTable(TableName from, TableName to) {
    throw ErrorCode.UNSUPPORTED_FEATURE.error(
        "Cannot rename %s: in a filesystem catalog a table's name is its folder. Copy it with CREATE TABLE AS SELECT,"
            + " or use a hive, jdbc or rest catalog.",
        from);
  }

  @Override
  public Optional<ViewStore> views() {
    return Optional.of(new FolderViews(this, warehouse));
  }

  @Override
  public List<List<String>> listNamespaces(List<String> parent) {
    String folder = existingFolder(parent);
    return warehouse.subfolders(folder).stream()
        .filter(name -> warehouse.kindOf(folder + "/" + name) == Kind.NAMESPACE)
        .map(name -> append(parent, name))
        .toList();
  }

  @Override
  public Optional<Map<String, String>> namespace(List<String> namespace) {
    String folder = warehouse.folderOf(namespace);
    if (!exists(namespace)) {
      return Optional.empty();
    }
    Map<String, String> properties = storedProperties(folder);
    properties.put(LOCATION, folder);
    return Optional.of(properties);
  }

  @Override
  public void createNamespace(List<String> namespace, Map<String, String> properties) {
    String folder = warehouse.folderOf(namespace);
    byte[] content = encode(folder, properties);
    checkOutsideTables(namespace);
    if (exists(namespace) || !storage.publish(propertiesPath(folder), content)) {
      throw ErrorCode.NAMESPACE_EXISTS.error("Namespace %s already exists.", spell(namespace));
    }
    storage.delete(folder + "/" + Warehouse.DROPPED_FILE);
  }

  @Override
  public void alterNamespace(List<String> namespace, Map<String, String> set, Set<String> removed) {
    String folder = existingFolder(namespace);
    Map<String, String> properties = storedProperties(folder);
    properties.putAll(set);
    properties.keySet().removeAll(removed);
    storage.overwrite(propertiesPath(folder), encode(folder, properties));
  }

  @Override
  public boolean dropNamespace(List<String> namespace) {
    String folder = warehouse.folderOf(namespace);
    if (namespace.isEmpty() || !exists(namespace)) {
      return false;
    }
    for (String name : warehouse.subfolders(folder)) {
      if (Set.of(Kind.TABLE, Kind.VIEW, Kind.NAMESPACE)
          .contains(warehouse.kindOf(folder + "/" + name))) {
        throw ErrorCode.NAMESPACE_NOT_EMPTY.error(
            "Namespace %s still holds %s. Drop that first, or use CASCADE.",
            spell(namespace), name);
      }
    }
    storage.delete(propertiesPath(folder));
    if (!warehouse.prune(folder)) {
      storage.overwrite(folder + "/" + Warehouse.DROPPED_FILE, NamespaceJson.write(Map.of()));
      LOG.warn(
          "Dropped namespace {}, but kept {}: it holds files, such as those of tables dropped without PURGE",
          spell(namespace),
          folder);
    }
    return true;
  }

  static SeracException fixedLocation() {
    return ErrorCode.UNSUPPORTED_FEATURE.error(
        "A filesystem catalog keeps each namespace, table and its metadata in the folder that its name gives. Leave out"
            + " LOCATION and %s, or use a hive, jdbc or rest catalog.",
        TableProperties.METADATA_PATH.key());
  }

  private boolean exists(List<String> namespace) {
    return prefixes(namespace)
        .allMatch(prefix -> warehouse.kindOf(warehouse.folderOf(prefix)) == Kind.NAMESPACE);
  }

  String existingFolder(List<String> namespace) {
    String folder = warehouse.folderOf(namespace);
    if (!exists(namespace)) {
      throw NamespaceRegistry.missing(namespace);
    }
    return folder;
  }

  private void checkRoomFor(TableName name) {
    checkOutsideTables(name.namespace());
    String folder = filesOf(name).tableFolder();
    if (!warehouse.isTable(folder) && warehouse.isInUse(folder)) {
      throw ErrorCode.NAMESPACE_EXISTS.error(
          "%s is a namespace, so it cannot be a table too. Choose another name.", name);
    }
  }

  private void checkOutsideTables(List<String> namespace) {
    Optional<List<String>> table =
        prefixes(namespace)
            .filter(prefix -> warehouse.isTable(warehouse.folderOf(prefix)))
            .findFirst();
    if (table.isPresent()) {
      throw ErrorCode.TABLE_EXISTS.error(
          "%s is a table, so it cannot be a namespace too. Choose another name.",
          spell(table.get()));
    }
    prefixes(namespace).forEach(prefix -> checkNoViewIn(storage, warehouse.folderOf(prefix)));
  }

  private static void checkNoTableIn(VersionFiles files) {
    if (files.isTable()) {
      throw ErrorCode.TABLE_EXISTS.error("There is already a table in %s.", files.tableFolder());
    }
    checkNoViewIn(files.storage(), files.tableFolder());
  }

  private static void checkNoViewIn(Storage storage, String folder) {
    if (new ViewFiles(storage, folder).isView()) {
      throw ErrorCode.VIEW_EXISTS.error(
          "There is a view in %s. Drop it, or choose another name.", folder);
    }
  }

  private Map<String, String> storedProperties(String folder) {
    String path = propertiesPath(folder);
    return new TreeMap<>(storage.exists(path) ? NamespaceJson.read(storage, path) : Map.of());
  }

  private static byte[] encode(String folder, Map<String, String> properties) {
    if (!isSameFolder(properties.getOrDefault(LOCATION, folder), folder)) {
      throw fixedLocation();
    }
    return NamespaceJson.write(Maps.filterKeys(properties, key -> !key.equals(LOCATION)));
  }

  VersionFiles filesOf(TableName name) {
    return new VersionFiles(storage, warehouse.folderOf(append(name.namespace(), name.name())));
  }

  private static String propertiesPath(String folder) {
    return folder + "/" + Warehouse.NAMESPACE_FILE;
  }

  static boolean isSameFolder(String first, String second) {
    UnaryOperator<String> plain = path -> withoutTrailingSlash(path).replaceFirst("^file:/+", "/");
    return plain.apply(first).equals(plain.apply(second));
  }

  private static String withoutTrailingSlash(String path) {
    return CharMatcher.is('/').trimTrailingFrom(path);
  }

  private static Stream<List<String>> prefixes(List<String> names) {
    return IntStream.rangeClosed(1, names.size()).mapToObj(size -> names.subList(0, size));
  }

  private static List<String> append(List<String> names, String last) {
    return Stream.concat(names.stream(), Stream.of(last)).toList();
  }

  private static String spell(List<String> namespace) {
    return String.join(".", namespace);
  }
}
