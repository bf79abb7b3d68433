package io.serac.core.scan;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.serac.core.codec.ManifestLists;
import io.serac.core.filter.Condition;
import io.serac.core.filter.Filter;
import io.serac.core.filter.Match;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.PartitionSpec;
import io.serac.core.metadata.Snapshot;
import io.serac.core.storage.Workers;
import io.serac.core.type.Field;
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
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the data files whose live rows differ between two snapshots. Of the manifests that both
 * list, it reads only those that a changed delete file can reach.
 */
public record SnapshotDiff(Planner planner, Filter filter) {
  /** One snapshot, seen from the other. */
  private record Side(
      List<Manifest> own, DeleteIndex deletes, Map<ContentFile.Key, Partition> ownDeletes) {}

  /** What changed from {@code before}, or for null from an empty table, to {@code after}. */
  public List<ChangedRows> between(@Nullable Snapshot before, Snapshot after) {
    FileMatcher matcher = new FileMatcher(planner.table(), planner.schema(), filter);
    Map<String, Manifest> earlier = manifests(before, matcher);
    Map<String, Manifest> later = manifests(after, matcher);
    List<Manifest> shared = List.copyOf(Maps.filterKeys(later, earlier::containsKey).values());
    Map<Manifest, List<ManifestEntry>> sharedDeletes = deletesIn(shared);
    Side old = side(Maps.filterKeys(earlier, path -> !later.containsKey(path)), sharedDeletes);
    Side now = side(Maps.filterKeys(later, path -> !earlier.containsKey(path)), sharedDeletes);

    Set<Partition> touched = new HashSet<>();
    MapDifference<ContentFile.Key, Partition> deletes =
        Maps.difference(old.ownDeletes(), now.ownDeletes());
    touched.addAll(deletes.entriesOnlyOnLeft().values());
    touched.addAll(deletes.entriesOnlyOnRight().values());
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
            shared.stream()
                .filter(
                    manifest ->
                        touched.stream().anyMatch(partition -> reaches(partition, manifest)))
                .toList(),
            stats,
            matcher,
            (entry, manifest) ->
                compare(planned(entry, manifest, old), planned(entry, manifest, now))));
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
    Map<ContentFile.Key, Partition> partitions = new HashMap<>();
    ownDeletes.values().stream()
        .flatMap(List::stream)
        .forEach(entry -> partitions.put(entry.file().key(), entry.file().partition()));
    return new Side(List.copyOf(own.values()), index, partitions);
  }

  /** Whether a delete file of this partition can apply to a file of the manifest. */
  private boolean reaches(Partition partition, Manifest manifest) {
    PartitionSpec spec = planner.table().spec(partition.specId());
    if (spec.isUnpartitioned() || spec.id() != manifest.specId()) {
      return spec.isUnpartitioned();
    }
    List<Field> fields = planner.table().partitionType(spec, planner.schema()).fields();
    return manifest.partitions().size() != fields.size()
        || IntStream.range(0, fields.size())
            .allMatch(
                i -> {
                  Object value = partition.values().get(i);
                  Condition equal = value == null ? Condition.isNull() : Condition.equalTo(value);
                  return equal.match(manifest.partitions().get(i).range(fields.get(i).type()))
                      != Match.NONE;
                });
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
    if (!before.deleteKeys().containsAll(after.deleteKeys())) {
      changes.add(new ChangedRows(false, before, after));
    }
    if (!after.deleteKeys().containsAll(before.deleteKeys())) {
      changes.add(new ChangedRows(true, after, before));
    }
    return changes;
  }
}
