package io.serac.core.catalog;

import static java.util.Objects.requireNonNull;

import io.serac.core.catalog.Registry.Kind;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** A catalog whose names are in a metastore or database, apart from the tables' folders. */
public record RegistryCatalog(Storage storage, Registry registry, NamespaceRegistry namespaces)
    implements Catalog {
  private static final int TRIES = 20;

  @Override
  public TablePointer table(TableName name) {
    return new RegistryPointer(storage, registry, name);
  }

  @Override
  public String locationFor(TableName name, Optional<String> requested) {
    String location = locationForSuccessor(name, requested);
    if (registry.fileOf(name, Kind.FOREIGN).isPresent()) {
      throw taken(name, Kind.FOREIGN);
    }
    return location;
  }

  @Override
  public String locationForSuccessor(TableName name, Optional<String> requested) {
    String parent = namespaces.parentFolderOf(name);
    return requested.orElseGet(() -> UniqueFiles.newFolder(parent, name));
  }

  @Override
  public TableMetadata register(TableName name, String metadataFile) {
    namespaces.parentFolderOf(name);
    checkFree(registry, name);
    MetadataFile.OfTable first = MetadataFile.OfTable.read(storage, metadataFile);
    if (!new Swap(storage, registry, name, null, first).runTwiceIfUnknown()) {
      throw taken(name, Kind.TABLE);
    }
    return first.table();
  }

  @Override
  public List<TableName> listTables(List<String> namespace) {
    return registry.list(existing(namespace), Kind.TABLE);
  }

  @Override
  public boolean dropTable(TableName name, boolean purge) {
    return purge
        ? table(name).current().map(seen -> purgeTable(name, seen)).orElse(false)
        : setAside(name);
  }

  /** The record comes first, and must name the last version: a commit may slip in between. */
  private boolean setAside(TableName name) {
    RegistryDrops drops = new RegistryDrops(storage, namespaces);
    for (int i = 0; i < TRIES; i++) {
      Optional<String> file = registry.fileOf(name, Kind.TABLE);
      if (file.isEmpty()) {
        return false;
      }
      TableMetadata table;
      try {
        table = MetadataCache.read(storage, file.get());
      } catch (SeracException e) {
        if (!registry.fileOf(name, Kind.TABLE).equals(file)) {
          continue;
        }
        drops.record(name, file.get());
        return registry.remove(name); // a damaged table can be dropped too
      }
      Optional<String> record = drops.record(name, file.get());
      if (registry.removeIfAt(name, new MetadataFile.OfTable(file.get(), table))) {
        return true;
      }
      storage.discard(record.stream().toList());
    }
    throw ErrorCode.COMMIT_CONFLICT.error(
        "Other writers kept changing %s while it was dropped. Run the statement again.", name);
  }

  @Override
  public Drops drops() {
    return new RegistryDrops(storage, namespaces);
  }

  @Override
  public boolean purgeTable(TableName name, TableMetadata seen) {
    // The files of later commits are left as orphans, as their data files are.
    List<String> files = UniqueFiles.ownedBy(storage, seen);
    for (int i = 0; i < TRIES; i++) {
      Optional<TableMetadata> current = table(name).current();
      if (current.isEmpty()) {
        return false;
      }
      TableMetadata table = current.get();
      if (!Objects.equals(table.uuid(), seen.uuid())) {
        break;
      }
      if (registry.removeIfAt(
          name, new MetadataFile.OfTable(requireNonNull(table.file()), table))) {
        storage.discard(files);
        return true;
      }
    }
    throw Catalog.changedWhilePurged(name);
  }

  @Override
  public void renameTable(TableName from, TableName to) {
    rename(Kind.TABLE, from, to);
  }

  void rename(Kind kind, TableName from, TableName to) {
    namespaces.parentFolderOf(to);
    existing(to.namespace());
    for (int i = 0; i < TRIES; i++) {
      if (registry.fileOf(from, kind).isEmpty()) {
        throw kind == Kind.VIEW
            ? ErrorCode.VIEW_NOT_FOUND.error("There is no view %s. See SHOW VIEWS.", from)
            : ErrorCode.TABLE_NOT_FOUND.error("There is no table %s. See SHOW TABLES.", from);
      }
      checkFree(registry, to);
      if (registry.rename(from, to)) {
        return;
      }
    }
    throw ErrorCode.COMMIT_CONFLICT.error(
        "Other writers kept changing %s while it was renamed. Run the statement again.", from);
  }

  @Override
  public Optional<ViewStore> views() {
    return Optional.of(new RegistryViews(this, storage, registry));
  }

  @Override
  public List<List<String>> listNamespaces(List<String> parent) {
    return namespaces.children(existing(parent));
  }

  @Override
  public Optional<Map<String, String>> namespace(List<String> namespace) {
    return namespace.isEmpty() ? Optional.of(Map.of()) : namespaces.find(namespace);
  }

  @Override
  public void createNamespace(List<String> namespace, Map<String, String> properties) {
    if (namespace(namespace).isPresent() || !namespaces.add(namespace, properties)) {
      throw ErrorCode.NAMESPACE_EXISTS.error(
          "Namespace %s already exists.", String.join(".", namespace));
    }
  }

  @Override
  public void alterNamespace(List<String> namespace, Map<String, String> set, Set<String> removed) {
    if (namespace.isEmpty()) {
      throw ErrorCode.INVALID_NAME.error("A catalog's root has no properties. Name a namespace.");
    }
    namespaces.alter(existing(namespace), set, removed);
  }

  @Override
  public boolean dropNamespace(List<String> namespace) {
    if (namespace.isEmpty() || namespaces.find(namespace).isEmpty()) {
      return false;
    }
    if (!namespaces.remove(namespace)) {
      throw ErrorCode.NAMESPACE_NOT_EMPTY.error(
          "Namespace %s is not empty. Drop what it holds first.", String.join(".", namespace));
    }
    return true;
  }

  List<String> existing(List<String> namespace) {
    if (namespace(namespace).isEmpty()) {
      throw NamespaceRegistry.missing(namespace);
    }
    return namespace;
  }

  static void checkFree(Registry registry, TableName name) {
    Optional<Registry.Entry> entry = registry.find(name);
    if (entry.isPresent()) {
      throw taken(name, entry.get().kind());
    }
  }

  private static SeracException taken(TableName name, Kind kind) {
    return switch (kind) {
      case TABLE -> ErrorCode.TABLE_EXISTS.error("Table %s already exists.", name);
      case VIEW ->
          ErrorCode.VIEW_EXISTS.error("%s is a view. Drop it, or choose another name.", name);
      case FOREIGN ->
          ErrorCode.TABLE_EXISTS.error(
              "%s is a table or view in another format. Migrate or drop it, or choose another name.",
              name);
    };
  }
}
