package io.serac.core.maintenance;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.PartitionSpec;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;
import io.serac.core.storage.Workers;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The files that only former versions of a table reach. Unlike an expiry's, their deletion passes
 * over no error, and takes each file before the one that names it, so that it can be resumed.
 */
public final class Remnants {
  private final Cleanup cleanup;
  private final Storage storage;
  private final TableMetadata table;
  private final FormerVersions former;
  private final Collection<Manifest> live;
  private final List<Manifest> dead;

  /** {@code seen} is the version that snapshots were just taken from. */
  public Remnants(Cleanup cleanup, TableMetadata seen, TableMetadata table, FormerVersions former) {
    this.cleanup = cleanup;
    this.storage = cleanup.environment().storage();
    this.table = Cleanup.sameAs(seen, () -> table).get();
    this.former = former;
    LostRefs.check(storage, seen, table);
    Map<String, Manifest> listed = cleanup.manifests().of(table.snapshots().values());
    List<Snapshot> gone =
        existing(
            former.snapshots(),
            snapshot ->
                Stream.concat(
                    Stream.ofNullable(snapshot.manifestList()),
                    snapshot.inlineManifests().stream()));
    this.live = listed.values();
    this.dead =
        existing(
            Maps.filterKeys(cleanup.manifests().of(gone), path -> !listed.containsKey(path))
                .values(),
            manifest -> Stream.of(manifest.path()));
  }

  private <T> List<T> existing(Collection<T> items, Function<T, Stream<String>> paths) {
    return Workers.map(
            cleanup.environment().executor(),
            List.copyOf(items),
            item ->
                Optional.of(item).filter(each -> paths.apply(each).allMatch(storage::fileExists)))
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }

  /** The unneeded data and delete files among some paths. */
  public List<ContentFile> contentAt(Predicate<String> paths) {
    Map<String, ContentFile> found = new TreeMap<>();
    for (Manifest manifest : dead) {
      FileSet.Entries.of(former.layouts(), manifest).files(storage).stream()
          .filter(file -> paths.test(file.path()))
          .forEach(file -> found.put(file.path(), file));
    }
    if (!found.isEmpty()) {
      Manifests.needed(table, live)
          .forEach(set -> set.read(storage).forEach(file -> found.remove(file.path())));
    }
    return List.copyOf(found.values());
  }

  public Tally deleteContent(Ownership ownership) {
    return sweep(
        ownership, Manifests.needed(former.layouts(), dead), () -> Manifests.needed(table, live));
  }

  /** Deletes the manifests, and then what the metadata files name. */
  public Tally deleteMetadata(Ownership ownership) {
    Supplier<List<FileSet>> needed = () -> Manifests.withMetadata(table, live);
    Tally manifests = sweep(ownership, FileSet.named(Lists.transform(dead, TableFile::of)), needed);
    List<TableFile> named = existing(former.files(), file -> Stream.of(file.path()));
    return manifests.plus(sweep(ownership, FileSet.named(named), needed), 0);
  }

  private Tally sweep(Ownership ownership, List<FileSet> files, Supplier<List<FileSet>> needed) {
    return cleanup
        .sweeper()
        .sweep(new Sweep(ownership, Sweep.Mismatch.IGNORE, Sweep.Effect.ERASE, 0), files, needed);
  }

  /** An expiry leaves a partition's folder behind, and its name tells the partition's value. */
  public void deleteEmptyFolders(Ownership ownership) {
    if (!former.layouts().specs().values().stream().allMatch(PartitionSpec::isUnpartitioned)) {
      deleteEmptyFolders(ownership, Locations.dataFolder(table), false);
    }
  }

  private boolean deleteEmptyFolders(Ownership ownership, String folder, boolean inPartition) {
    boolean isEmpty = true;
    for (Storage.Listed child : storage.list(folder)) {
      String inner = folder + "/" + child.name();
      isEmpty &=
          child.isFolder()
              && ownership.mayDeleteFolder(inner)
              && deleteEmptyFolders(ownership, inner, inPartition || child.name().contains("="));
    }
    return isEmpty && inPartition && storage.deleteFolder(folder);
  }
}
