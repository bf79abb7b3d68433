package io.serac.core.maintenance;

import io.serac.core.codec.ManifestLists;
import io.serac.core.commit.Environment;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.option.TableProperties;
import io.serac.core.scan.Planner;
import io.serac.core.storage.Storage;
import io.serac.core.storage.Workers;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes the files of a table that was dropped with PURGE. */
public final class Purge {
  private static final Logger LOG = LoggerFactory.getLogger(Purge.class);

  private Purge() {}

  /** Refuses a table whose files may be shared. Call it before the table is dropped. */
  public static void check(TableMetadata table) {
    if (!TableProperties.GC_ENABLED.from(table.properties())) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Cannot purge the table at %s: %s is false, so other tables may share its files. Drop it"
              + " without PURGE.",
          table.location(), TableProperties.GC_ENABLED.key());
    }
  }

  /**
   * Deletes what the table's snapshots refer to within the table's own folders, then the folders
   * that this left empty. A file elsewhere was imported, and may be another table's.
   */
  public static void deleteContents(Environment environment, TableMetadata table) {
    Storage storage = environment.storage();
    Executor executor = environment.executor();
    Planner planner = new Planner(storage, executor, table, table.schema());
    Map<String, Manifest> manifests = new ConcurrentHashMap<>();
    Set<String> paths = ConcurrentHashMap.newKeySet();
    tryEach(
        executor,
        table.snapshots().values(),
        snapshot -> {
          Optional.ofNullable(snapshot.manifestList()).ifPresent(paths::add);
          ManifestLists.read(storage, snapshot)
              .forEach(manifest -> manifests.put(manifest.path(), manifest));
        });
    paths.addAll(manifests.keySet());
    tryEach(
        executor,
        manifests.values(),
        manifest -> planner.read(manifest, id -> false, entry -> paths.add(entry.file().path())));

    List<String> roots =
        List.of(table.location(), Locations.dataFolder(table), Locations.metadataFolder(table));
    paths.removeIf(path -> !isBelow(roots, path));
    tryEach(executor, paths, storage::delete);

    // Longest first, so that each folder comes before its parent.
    Set<String> folders =
        new TreeSet<>(
            Comparator.comparing(String::length)
                .reversed()
                .thenComparing(Comparator.naturalOrder()));
    for (String path : paths) {
      for (String folder = parentOf(path); isBelow(roots, folder); folder = parentOf(folder)) {
        folders.add(folder);
      }
    }
    folders.add(table.location());
    folders.forEach(storage::deleteFolder);
  }

  /** A file that is already gone or unreadable must not keep the rest from being deleted. */
  private static <T> void tryEach(Executor executor, Collection<T> items, Consumer<T> action) {
    Workers.forEach(
        executor,
        items,
        item -> {
          try {
            action.accept(item);
          } catch (SeracException e) {
            LOG.warn("PURGE leaves some files behind", e);
          }
        });
  }

  private static boolean isBelow(List<String> roots, String path) {
    return !path.contains("/../") && roots.stream().anyMatch(root -> path.startsWith(root + "/"));
  }

  private static String parentOf(String path) {
    return path.substring(0, path.lastIndexOf('/'));
  }
}
