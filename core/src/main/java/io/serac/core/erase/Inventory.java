package io.serac.core.erase;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.serac.core.codec.ManifestLists;
import io.serac.core.filter.Match;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.PartitionSpec;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.scan.FileMatcher;
import io.serac.core.scan.Planner;
import io.serac.core.storage.Workers;
import io.serac.core.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The entries of a table's snapshots that statistics cannot rule out. Files never change, so after
 * a lost race only the new manifests are read. Thread-safe.
 */
final class Inventory {
  private final Planner planner;
  private final FileMatcher matcher;
  private final Map<Long, List<String>> lists = new ConcurrentHashMap<>();
  private final Map<String, Manifest> manifests = new ConcurrentHashMap<>();
  private final Map<String, Listing> listings = new ConcurrentHashMap<>();
  private final Map<Partition, String> partitionPaths = new ConcurrentHashMap<>();
  private final Interner<ContentFile> files = Interners.newStrongInterner();
  private final Interner<String> texts = Interners.newStrongInterner();

  /**
   * One manifest's delete files, and its data files that may hold a matching row.
   *
   * @param otherFolders the {@link FolderNames} of its other live data files
   */
  record Listing(List<ContentFile> live, List<ContentFile> deleted, Set<String> otherFolders) {}

  Inventory(Planner planner, FileMatcher matcher) {
    this.planner = planner;
    this.matcher = matcher;
  }

  /** The manifests of all the table's snapshots, by path. */
  Map<String, Listing> of(TableMetadata table) {
    Set<String> paths = new TreeSet<>();
    Workers.map(planner.executor(), List.copyOf(table.snapshots().values()), this::manifestsOf)
        .forEach(paths::addAll);
    Workers.forEach(
        planner.executor(),
        Sets.difference(paths, listings.keySet()),
        path -> listings.put(path, read(requireNonNull(manifests.get(path)))));
    return Maps.toMap(paths, path -> requireNonNull(listings.get(path)));
  }

  List<String> manifestsOf(Snapshot snapshot) {
    List<String> known = lists.get(snapshot.id());
    if (known == null) {
      List<Manifest> listed = ManifestLists.read(planner.storage(), snapshot);
      listed.forEach(manifest -> manifests.putIfAbsent(manifest.path(), manifest));
      known = listed.stream().map(manifest -> texts.intern(manifest.path())).toList();
      lists.put(snapshot.id(), known);
    }
    return known;
  }

  private Listing read(Manifest manifest) {
    Listing listing = new Listing(new ArrayList<>(), new ArrayList<>(), new HashSet<>());
    Set<Integer> filtered = matcher.filter().fieldIds();
    planner.read(
        manifest,
        id -> manifest.holdsDeletes() || filtered.contains(id),
        entry -> {
          ContentFile file = entry.file();
          if (!file.isData() || matcher.match(file) != Match.NONE) {
            (entry.isLive() ? listing.live() : listing.deleted())
                .add(files.intern(file.withoutRowIds()));
          } else if (entry.isLive()) {
            foldersOf(file).map(texts::intern).forEach(listing.otherFolders()::add);
          }
        });
    return listing;
  }

  /** The {@link FolderNames} that an entry tells, by its paths or its partition. */
  Stream<String> foldersOf(ContentFile file) {
    String partition =
        partitionPaths.computeIfAbsent(
            file.partition(),
            key -> {
              PartitionSpec spec = planner.table().spec(key.specId());
              Type.Struct type = planner.table().partitionType(spec, planner.schema());
              return Locations.partitionPath(spec, type, key) + "/";
            });
    return Stream.of(
            file.path(), partition, Strings.nullToEmpty(file.deletes().referencedDataFile()))
        .flatMap(FolderNames::in);
  }
}
