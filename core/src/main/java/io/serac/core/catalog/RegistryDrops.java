package io.serac.core.catalog;

import io.serac.core.codec.DropJson;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.storage.Storage;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A registry has no room for a dropped table, so a small file records each. */
record RegistryDrops(Storage storage, NamespaceRegistry namespaces) implements Drops {
  private static final Logger LOG = LoggerFactory.getLogger(RegistryDrops.class);
  private static final String SUFFIX = ".json";

  /** Returns the record's path. Where none can be written, the table must be droppable still. */
  Optional<String> record(TableName name, String metadataFile) {
    try {
      DropJson drop =
          new DropJson(name.namespace(), name.name(), System.currentTimeMillis(), metadataFile);
      Optional<String> path =
          namespaces
              .dropFolder(name.namespace())
              .map(folder -> folder + "/" + UUID.randomUUID() + SUFFIX);
      path.ifPresent(file -> storage.write(file, drop.write()));
      return path;
    } catch (SeracException e) {
      LOG.warn("Could not record the drop of {}; register {} to undo it", name, metadataFile, e);
      return Optional.empty();
    }
  }

  @Override
  public List<DroppedTable> named(TableName name) {
    return namespaces.dropFolder(name.namespace()).stream()
        .flatMap(this::in)
        .filter(dropped -> namespaces.areSame(dropped.name(), name))
        .toList();
  }

  @Override
  public List<DroppedTable> all() {
    return Stream.concat(Stream.of(List.<String>of()), namespaces.children(List.of()).stream())
        .flatMap(namespace -> namespaces.dropFolder(namespace).stream())
        .distinct()
        .flatMap(this::in)
        .toList();
  }

  private Stream<DroppedTable> in(String folder) {
    return storage.list(folder).stream()
        .filter(file -> file.name().endsWith(SUFFIX))
        .flatMap(file -> read(folder + "/" + file.name()).stream());
  }

  private Optional<DroppedTable> read(String path) {
    try {
      DropJson drop = DropJson.read(storage, path);
      TableName name = new TableName(drop.namespace(), drop.name());
      return Optional.of(
          new DroppedTable(name, drop.droppedMillis(), drop.metadataFile(), List.of(path)));
    } catch (SeracException e) {
      if (e.code() != ErrorCode.FILE_NOT_FOUND && e.code() != ErrorCode.CORRUPT_FILE) {
        throw e;
      }
      LOG.warn("Skipping the record of a dropped table: {}", e.getMessage());
      return Optional.empty();
    }
  }
}
