package io.serac.core.catalog.rest;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.serac.core.catalog.Catalog;
import io.serac.core.catalog.NamespaceRegistry;
import io.serac.core.catalog.TableName;
import io.serac.core.catalog.TablePointer;
import io.serac.core.catalog.UniqueFiles;
import io.serac.core.catalog.ViewStore;
import io.serac.core.codec.RestRequests;
import io.serac.core.codec.RestResponse;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** A catalog that speaks Apache Iceberg's REST protocol. It connects when it is first used. */
public final class RestCatalog implements Catalog {
  private final Supplier<Server> connection;
  private final Function<TablePointer, Storage> storageOf;

  /**
   * @param storageOf the storage of a table that has just been loaded
   */
  public RestCatalog(Map<String, String> options, Function<TablePointer, Storage> storageOf) {
    Map<String, String> given = ImmutableMap.copyOf(options);
    this.connection = Suppliers.memoize(() -> Server.connect(given));
    this.storageOf = storageOf;
  }

  @Override
  public TablePointer table(TableName name) {
    return new RestTable(server(), name);
  }

  /**
   * Empty if it is left to the server, which may reuse the folder of a dropped or renamed table.
   */
  @Override
  public String locationFor(TableName name, Optional<String> requested) {
    server().address().check(name);
    if (requested.isPresent() || !RestOptions.UNIQUE_LOCATION.from(server().options())) {
      return requested.orElse("");
    }
    Reply reply =
        server()
            .send(server().request(Route.LOAD_NAMESPACE, name.namespace()))
            .failOnMissing(name.namespace());
    // The right to create tables does not always bring the right to read the namespace.
    String parent =
        reply.status() == Reply.FORBIDDEN
            ? null
            : reply.content().properties("properties").get(NamespaceRegistry.LOCATION);
    return parent == null || parent.isBlank() ? "" : UniqueFiles.newFolder(parent, name);
  }

  @Override
  public TableMetadata register(TableName name, String metadataFile) {
    server().address().check(name);
    Reply reply =
        server()
            .post(
                Route.REGISTER_TABLE,
                name.namespace(),
                RestRequests.of(Map.of("name", name.name(), "metadata-location", metadataFile)));
    if (reply.status() == Reply.NOT_FOUND && namespace(name.namespace()).isEmpty()) {
      throw NamespaceRegistry.missing(name.namespace());
    }
    return server().failOnTaken(reply, name).content().table();
  }

  @Override
  public List<TableName> listTables(List<String> namespace) {
    return server().names(Route.LIST_TABLES, namespace);
  }

  @Override
  public boolean dropTable(TableName name, boolean purge) {
    return purge
        ? table(name).current().map(seen -> purgeTable(name, seen)).orElse(false)
        : sendDrop(name, false);
  }

  /**
   * A server's own purge would also delete imported files, so it is asked for only if the user
   * says.
   */
  @Override
  public boolean purgeTable(TableName name, TableMetadata seen) {
    TablePointer pointer = table(name);
    if (!stillHolds(pointer, name, seen)) {
      return false;
    } else if (RestOptions.SERVER_PURGES.from(server().options())) {
      return sendDrop(name, true);
    }
    Storage storage = storageOf.apply(pointer);
    List<String> files = UniqueFiles.ownedBy(storage, seen);
    // A long history is slow to read, and the protocol has no conditional drop.
    boolean dropped = stillHolds(pointer, name, seen) && sendDrop(name, false);
    if (dropped) {
      storage.discard(files);
    }
    return dropped;
  }

  private static boolean stillHolds(TablePointer pointer, TableName name, TableMetadata seen) {
    Optional<TableMetadata> current = pointer.current();
    if (current.isPresent() && !Objects.equals(current.get().uuid(), seen.uuid())) {
      throw Catalog.changedWhilePurged(name);
    }
    return current.isPresent();
  }

  private boolean sendDrop(TableName name, boolean serverPurges) {
    Request request = server().request(Route.DROP_TABLE, name);
    return server()
        .send(request.withQuery("purgeRequested", Boolean.toString(serverPurges)))
        .found();
  }

  @Override
  public void renameTable(TableName from, TableName to) {
    server()
        .rename(Route.RENAME_TABLE, from, to)
        .failOn(
            Reply.NOT_FOUND,
            ErrorCode.TABLE_NOT_FOUND,
            "There is no table %s. See SHOW TABLES.",
            from)
        .check();
  }

  @Override
  public Optional<ViewStore> views() {
    return server().offers(Route.LOAD_VIEW)
        ? Optional.of(new RestViews(server()))
        : Optional.empty();
  }

  @Override
  public List<List<String>> listNamespaces(List<String> parent) {
    Request request = server().request(Route.LIST_NAMESPACES, List.of());
    return server()
        .list(
            parent.isEmpty()
                ? request
                : request.withQuery("parent", server().address().joined(parent)),
            parent,
            RestResponse::namespaces);
  }

  @Override
  public Optional<Map<String, String>> namespace(List<String> namespace) {
    if (namespace.isEmpty()) {
      return Optional.of(Map.of());
    }
    Reply reply = server().send(server().request(Route.LOAD_NAMESPACE, namespace));
    return reply.found() ? Optional.of(reply.content().properties("properties")) : Optional.empty();
  }

  @Override
  public void createNamespace(List<String> namespace, Map<String, String> properties) {
    server().address().joined(namespace); // or it could be created, but never addressed
    server()
        .post(
            Route.CREATE_NAMESPACE,
            List.of(),
            RestRequests.of(Map.of("namespace", namespace, "properties", properties)))
        .failOn(
            Reply.CONFLICT,
            ErrorCode.NAMESPACE_EXISTS,
            "Namespace %s already exists.",
            String.join(".", namespace))
        .failOnMissing(namespace.subList(0, namespace.size() - 1))
        .check();
  }

  @Override
  public void alterNamespace(List<String> namespace, Map<String, String> set, Set<String> removed) {
    Map<String, String> updates = Maps.filterKeys(set, key -> !removed.contains(key));
    server()
        .post(
            Route.ALTER_NAMESPACE,
            namespace,
            RestRequests.of(Map.of("updates", updates, "removals", removed)))
        .failOnMissing(namespace)
        .check();
  }

  @Override
  public boolean dropNamespace(List<String> namespace) {
    return !namespace.isEmpty()
        && server()
            .send(server().request(Route.DROP_NAMESPACE, namespace))
            .failOn(
                Reply.CONFLICT,
                ErrorCode.NAMESPACE_NOT_EMPTY,
                "Namespace %s is not empty. Drop what it holds first, or use CASCADE.",
                String.join(".", namespace))
            .found();
  }

  private Server server() {
    return connection.get();
  }
}
