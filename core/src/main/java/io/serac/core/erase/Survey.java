package io.serac.core.erase;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.serac.core.codec.DeletionVectors;
import io.serac.core.commit.Environment;
import io.serac.core.filter.Match;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.scan.DeleteIndex;
import io.serac.core.scan.FileMatcher;
import io.serac.core.scan.PlannedFile;
import io.serac.core.storage.Storage;
import io.serac.core.storage.Workers;
import io.serac.core.type.ReservedFields;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the {@link Traces} of the matching rows. It searches no file twice. */
final class Survey {
  private final Storage storage;
  private final Executor executor;
  private final Eraser eraser;
  private final FileMatcher matcher;
  private final Inventory inventory;
  private final Map<String, Eraser.Finding> findings = new HashMap<>();
  private final Set<List<String>> comparedKeys = new HashSet<>();
  private final Set<String> holdingKeys = new HashSet<>();
  private final Map<String, Optional<Set<String>>> puffinFolders = new ConcurrentHashMap<>();

  Survey(Environment environment, TableMetadata table, Eraser eraser) {
    this.storage = environment.storage();
    this.executor = environment.executor();
    this.eraser = eraser;
    this.matcher = new FileMatcher(table, table.schema(), eraser.filter());
    this.inventory = new Inventory(environment.planner(table), matcher);
  }

  Traces of(TableMetadata table) {
    Map<String, Inventory.Listing> listings = inventory.of(table);
    List<ContentFile> live = distinct(listings.values(), Inventory.Listing::live);
    Set<String> livePaths = live.stream().map(ContentFile::path).collect(toSet());
    // These files have left every snapshot, so only their entries can speak for them.
    List<ContentFile> departed =
        distinct(listings.values(), Inventory.Listing::deleted).stream()
            .filter(file -> !livePaths.contains(file.path()))
            .toList();
    search(live);

    FolderNames folders = folders(table, listings.values(), live, departed);
    List<ContentFile> deletes = live.stream().filter(file -> !file.isData()).toList();
    Set<String> files = new HashSet<>(deletesOfMatches(table, live, deletes));
    files.addAll(tellingPuffins(deletes, folders));
    live.stream()
        .filter(file -> isSuspect(file) || folders.mayTell(inventory.foldersOf(file)))
        .forEach(file -> files.add(file.path()));
    departed.stream()
        .filter(file -> boundsMayTell(file) || folders.mayTell(inventory.foldersOf(file)))
        .forEach(file -> files.add(file.path()));

    Set<String> manifests = new HashSet<>();
    listings.forEach(
        (path, listing) -> {
          if (Stream.concat(listing.live().stream(), listing.deleted().stream())
              .anyMatch(file -> files.contains(file.path()))) {
            manifests.add(path);
          }
        });
    Set<Long> snapshots = new LinkedHashSet<>();
    table.snapshots().values().stream()
        .filter(each -> inventory.manifestsOf(each).stream().anyMatch(manifests::contains))
        .forEach(each -> snapshots.add(each.id()));
    return new Traces(files, manifests, snapshots, folders);
  }

  private static List<ContentFile> distinct(
      Collection<Inventory.Listing> listings, Function<Inventory.Listing, List<ContentFile>> part) {
    Map<ContentFile.Key, ContentFile> files = new LinkedHashMap<>();
    listings.forEach(each -> part.apply(each).forEach(file -> files.putIfAbsent(file.key(), file)));
    return List.copyOf(files.values());
  }

  private void search(List<ContentFile> live) {
    List<ContentFile> fresh =
        live.stream()
            .filter(file -> !file.isVector() && !findings.containsKey(file.path()))
            .filter(file -> matcher.match(file.partition()) != Match.NONE)
            .toList();
    Streams.forEachPair(
        fresh.stream().map(ContentFile::path), eraser.search(fresh).stream(), findings::put);
  }

  /** A file that is lost or damaged may have held the rows, and its bounds remain. */
  private boolean isSuspect(ContentFile file) {
    return findings.getOrDefault(file.path(), Eraser.Finding.CLEAN) != Eraser.Finding.CLEAN;
  }

  private boolean boundsMayTell(ContentFile file) {
    boolean holdsValues =
        file.content() != ContentFile.Content.POSITION_DELETES
            || !file.stats().keySet().stream().allMatch(ReservedFields::isReserved);
    return holdsValues && matcher.match(file) != Match.NONE;
  }

  private FolderNames folders(
      TableMetadata table,
      Collection<Inventory.Listing> listings,
      List<ContentFile> live,
      List<ContentFile> departed) {
    Set<String> kept = new HashSet<>();
    Set<String> suspect = new HashSet<>();
    Stream.of(table.location(), Locations.dataFolder(table), Locations.metadataFolder(table))
        .forEach(folder -> FolderNames.in(folder + "/").forEach(kept::add));
    listings.forEach(listing -> kept.addAll(listing.otherFolders()));
    live.stream()
        .filter(ContentFile::isData)
        .forEach(
            file -> inventory.foldersOf(file).forEach((isSuspect(file) ? suspect : kept)::add));
    departed.stream()
        .filter(ContentFile::isData)
        .flatMap(inventory::foldersOf)
        .forEach(suspect::add);
    return new FolderNames(kept, suspect, FolderNames.fieldsOf(table, eraser.fieldIds()));
  }

  /**
   * The delete files that name a matching row, by its key or its file. They may store columns of it
   * that the condition does not read.
   */
  private Set<String> deletesOfMatches(
      TableMetadata table, List<ContentFile> live, List<ContentFile> deletes) {
    DeleteIndex index = new DeleteIndex(table, table.schema());
    // Each delete passes for later than each row: an upsert deletes the key that it inserts.
    deletes.stream()
        .filter(file -> !file.isVector())
        .forEach(file -> index.add(entryOf(file, 1), ""));
    Set<String> found = new HashSet<>();
    List<PlannedFile> pairs = new ArrayList<>();
    for (ContentFile data : Iterables.filter(live, file -> file.isData() && isSuspect(file))) {
      List<PlannedFile.PlannedDelete> byKey = new ArrayList<>();
      for (PlannedFile.PlannedDelete delete : index.deletesFor(entryOf(data, 0))) {
        if (!delete.isByEquality() || findings.get(data.path()) != Eraser.Finding.MATCH) {
          found.add(delete.file().path());
        } else if (!isSuspect(delete.file())
            && !comparedKeys.contains(List.of(data.path(), delete.file().path()))) {
          byKey.add(delete);
        }
      }
      if (!byKey.isEmpty()) {
        pairs.add(PlannedFile.of(data).withDeletes(byKey));
      }
    }
    holdingKeys.addAll(eraser.deletesWithKeys(pairs));
    for (PlannedFile pair : pairs) {
      pair.deletes().forEach(each -> comparedKeys.add(List.of(pair.path(), each.file().path())));
    }
    found.addAll(holdingKeys);
    return found;
  }

  private static ManifestEntry entryOf(ContentFile file, long sequenceNumber) {
    return new ManifestEntry(ManifestEntry.Status.EXISTING, 0, sequenceNumber, null, file);
  }

  /** A Puffin file's footer has the paths of all its vectors, those long replaced too. */
  private List<String> tellingPuffins(List<ContentFile> deletes, FolderNames folders) {
    Map<String, Long> lengths = new HashMap<>();
    if (folders.anyMayTell()) {
      deletes.stream()
          .filter(ContentFile::isVector)
          .forEach(file -> lengths.put(file.path(), file.sizeInBytes()));
    }
    Workers.forEach(
        executor,
        Maps.filterKeys(lengths, path -> !puffinFolders.containsKey(path)).entrySet(),
        file ->
            puffinFolders.put(
                file.getKey(),
                DeletionVectors.dataFilesIn(storage, file.getKey(), file.getValue())
                    .map(paths -> paths.stream().flatMap(FolderNames::in).collect(toSet()))));
    return lengths.keySet().stream()
        .filter(
            path ->
                requireNonNull(puffinFolders.get(path))
                    .map(names -> folders.mayTell(names.stream()))
                    .orElse(true))
        .toList();
  }
}
