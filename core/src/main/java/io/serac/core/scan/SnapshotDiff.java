package io.serac.core.scan;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.serac.core.codec.ManifestLists;
import io.serac.core.filter.Filter;
import io.serac.core.filter.Match;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.Snapshot;
import io.serac.core.storage.Workers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds the data files whose live rows differ between two snapshots. Of the manifests that both
 * list, it reads only those that a changed delete file can reach.
 */
public record SnapshotDiff(Planner planner, Filter filter) {
  /** One snapshot, seen from the other. */
  private record Side(
      List<Manifest> own, DeleteIndex deletes, Map<ContentFile.Key, ManifestEntry> ownDeletes) {
    List<ManifestEntry> deletesBeyond(Side other) {
      return List.copyOf(
          Maps.filterKeys(ownDeletes, key -> !other.ownDeletes.containsKey(key)).values());
    }
  }

  /** What changed from {@code before}, or for null from an empty table, to {@code after}. */
  public List<ChangedRows> between(@Nullable Snapshot before, Snapshot after) {
    FileMatcher matcher = new FileMatcher(planner.table(), planner.schema(), filter);
    Map<String, Manifest> earlier = manifests(before, matcher);
    Map<String, Manifest> later = manifests(after, matcher);
    List<Manifest> shared = List.copyOf(Maps.filterKeys(later, earlier::containsKey).values());
    Map<Manifest, List<ManifestEntry>> sharedDeletes = deletesIn(shared);
    Side old = side(Maps.filterKeys(earlier, path -> !later.containsKey(path)), sharedDeletes);
    Side now = side(Maps.filterKeys(later, path -> !earlier.containsKey(path)), sharedDeletes);

    List<ManifestEntry> dropped = old.deletesBeyond(now);
    List<ManifestEntry> added = now.deletesBeyond(old);
    // Finding all of a file's deletes takes a pass over its partition's, so these are asked first.
    List<DeleteIndex> changed = List.of(indexOf(dropped), indexOf(added));
    Set<Integer> stats =
        Sets.union(
            filter.fieldIds(),
            Sets.union(old.deletes().equalityIds(), now.deletes().equalityIds()));

    // An import can list one file twice, and then its rows count twice.
    ListMultimap<String, PlannedFile> gone = LinkedListMultimap.create();
    visit(old.own(), stats, matcher, (entry, manifest) -> List.of(planned(entry, manifest, old)))
        .forEach(file -> gone.put(file.path(), file));
    List<ChangedRows> changes = new ArrayList<>();
    visit(now.own(), stats, matcher, (entry, manifest) -> List.of(planned(entry, manifest, now)))
        .forEach(file -> changes.addAll(compare(takeOne(gone.get(file.path())), file)));
    gone.values().forEach(file -> changes.add(new ChangedRows(false, file, null)));
    changes.addAll(
        visit(
            reachedBy(Iterables.concat(dropped, added), shared),
            stats,
            matcher,
            (entry, manifest) ->
                changed.stream().allMatch(deletes -> deletes.deletesFor(entry).isEmpty())
                    ? List.of()
                    : compare(planned(entry, manifest, old), planned(entry, manifest, now))));
    return changes;
  }

  private Map<String, Manifest> manifests(@Nullable Snapshot snapshot, FileMatcher matcher) {
    Map<String, Manifest> byPath = new LinkedHashMap<>();
    if (snapshot != null) {
      ManifestLists.read(planner.storage(), snapshot).stream()
          .filter(manifest -> manifest.mayHaveLiveFiles() && matcher.match(manifest) != Match.NONE)
          .forEach(manifest -> byPath.put(manifest.path(), manifest));
    }
    return byPath;
  }

  private Map<Manifest, List<ManifestEntry>> deletesIn(Collection<Manifest> manifests) {
    List<Manifest> wanted = manifests.stream().filter(Manifest::holdsDeletes).toList();
    Iterator<List<ManifestEntry>> entries =
        Workers.map(planner.executor(), wanted, planner::entries).iterator();
    Map<Manifest, List<ManifestEntry>> live = new LinkedHashMap<>();
    wanted.forEach(
        manifest ->
            live.put(manifest, entries.next().stream().filter(ManifestEntry::isLive).toList()));
    return live;
  }

  private Side side(Map<String, Manifest> own, Map<Manifest, List<ManifestEntry>> sharedDeletes) {
    Map<Manifest, List<ManifestEntry>> ownDeletes = deletesIn(own.values());
    DeleteIndex index = new DeleteIndex(planner.table(), planner.schema());
    for (Map<Manifest, List<ManifestEntry>> deletes : List.of(sharedDeletes, ownDeletes)) {
      deletes.forEach(
          (manifest, entries) -> entries.forEach(entry -> index.add(entry, manifest.path())));
    }
    Map<ContentFile.Key, ManifestEntry> byKey = new HashMap<>();
    ownDeletes.values().stream()
        .flatMap(List::stream)
        .forEach(entry -> byKey.put(entry.file().key(), entry));
    return new Side(List.copyOf(own.values()), index, byKey);
  }

  private DeleteIndex indexOf(List<ManifestEntry> deletes) {
    DeleteIndex index = new DeleteIndex(planner.table(), planner.schema());
    deletes.forEach(entry -> index.add(entry, ""));
    return index;
  }

  /** The manifests with a file to which, by its partition, one of the deletes can apply. */
  private List<Manifest> reachedBy(Iterable<ManifestEntry> deletes, List<Manifest> manifests) {
    Set<Partition> partitions = new HashSet<>();
    deletes.forEach(entry -> partitions.add(entry.file().partition()));
    return partitions.stream()
            .anyMatch(each -> planner.table().spec(each.specId()).isUnpartitioned())
        ? manifests
        : manifests.stream().filter(manifest -> planner.mayHoldAny(manifest, partitions)).toList();
  }

  /** Gathers what {@code action} makes of each live data file that may pass the filter. */
  private <T> List<T> visit(
      List<Manifest> manifests,
      Set<Integer> stats,
      FileMatcher matcher,
      BiFunction<ManifestEntry, Manifest, List<T>> action) {
    return Workers.map(
            planner.executor(),
            manifests.stream().filter(manifest -> !manifest.holdsDeletes()).toList(),
            manifest -> {
              List<T> found = new ArrayList<>();
              planner.read(
                  manifest,
                  stats::contains,
                  entry -> {
                    if (entry.isLive() && matcher.match(entry.file()) != Match.NONE) {
                      found.addAll(action.apply(entry, manifest));
                    }
                  });
              return found;
            })
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  private static @Nullable PlannedFile takeOne(List<PlannedFile> files) {
    return files.isEmpty() ? null : files.remove(0);
  }

  private static PlannedFile planned(ManifestEntry entry, Manifest manifest, Side side) {
    return new PlannedFile(entry, manifest.path(), side.deletes().deletesFor(entry), false)
        .withoutStats();
  }

  /** A new delete file may remove rows, and one that went may bring rows back. */
  private static List<ChangedRows> compare(@Nullable PlannedFile before, PlannedFile after) {
    if (before == null) {
      return List.of(ChangedRows.inserted(after));
    }
    List<ChangedRows> changes = new ArrayList<>(0);
    Set<ContentFile.Key> earlier = before.deleteKeys();
    Set<ContentFile.Key> later = after.deleteKeys();
    if (!earlier.containsAll(later)) {
      changes.add(new ChangedRows(false, before, after));
    }
    if (!later.containsAll(earlier)) {
      changes.add(new ChangedRows(true, after, before));
    }
    return changes;
  }
}
