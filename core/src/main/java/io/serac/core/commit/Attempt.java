package io.serac.core.commit;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import io.serac.core.codec.ManifestLists;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Planner;
import io.serac.core.scan.ScanPlan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One try at committing a {@link FileChange}: the branch as it now is, read as far as asked. */
public final class Attempt {
  private final FileChange change;
  private final TableMetadata base;
  private final Staging staging;
  private final Planner planner;
  private final @Nullable Snapshot head;
  private final Supplier<List<Manifest>> manifests = Suppliers.memoize(this::readManifests);
  private final Supplier<Map<String, PlannedFile>> targets = Suppliers.memoize(this::findTargets);

  Attempt(FileChange change, TableMetadata base, Staging staging) {
    this.change = change;
    this.base = base;
    this.staging = staging;

    // The statement's filters and partitions have the types of the schema that it saw.
    this.planner = staging.environment().planner(base, change.seen().schema());
    this.head = base.head(change.branch()).orElse(null);
  }

  /** An attempt at a change that adds and removes no row, and so depends on none. */
  static Attempt ofMaintenance(
      TableMetadata seen,
      String branch,
      @Nullable Long readId,
      List<PlannedFile> targets,
      DeleteFiles deleteFiles,
      TableMetadata base,
      Staging staging) {
    ReadSet nothing = ReadSet.of(readId, Filter.noRows());
    return new Attempt(
        new FileChange(
            seen,
            branch,
            Command.APPEND,
            Isolation.SNAPSHOT,
            nothing,
            List.of(),
            new Removal.WholeFiles(targets),
            deleteFiles,
            Map.of()),
        base,
        staging);
  }

  FileChange change() {
    return change;
  }

  TableMetadata base() {
    return base;
  }

  Staging staging() {
    return staging;
  }

  Planner planner() {
    return planner;
  }

  List<Manifest> manifests() {
    return manifests.get();
  }

  private List<Manifest> readManifests() {
    return head == null ? List.of() : ManifestLists.read(planner.storage(), head);
  }

  List<PlannedFile> liveFiles(Filter filter, Predicate<ManifestEntry> wanted) {
    return planner.plan(manifests(), filter, Set.of(), wanted).files();
  }

  /** The files of the read set in an earlier snapshot; none if there is no such snapshot. */
  List<PlannedFile> readSetAt(@Nullable Long snapshotId) {
    return planner.plan(base.snapshots().get(snapshotId), change.read().filter(), Set.of()).files();
  }

  List<PlannedFile> liveFilesIn(Set<Partition> partitions) {
    List<Manifest> candidates =
        manifests().stream().filter(manifest -> planner.mayHoldAny(manifest, partitions)).toList();
    return planner
        .plan(
            candidates,
            Filter.allRows(),
            Set.of(),
            entry -> partitions.contains(entry.file().partition()))
        .files();
  }

  /** Those of the removal's targets that are still live, by path, with today's deletes. */
  Map<String, PlannedFile> targetsNow() {
    return targets.get();
  }

  private Map<String, PlannedFile> findTargets() {
    List<PlannedFile> wanted = change.removal().targets();
    if (wanted.isEmpty()) {
      return Map.of();
    }
    Set<String> paths = wanted.stream().map(PlannedFile::path).collect(toSet());
    Set<String> homes = wanted.stream().map(PlannedFile::manifestPath).collect(toSet());
    boolean unmoved = manifests().stream().map(Manifest::path).collect(toSet()).containsAll(homes);
    List<Manifest> candidates =
        manifests().stream()
            .filter(
                manifest -> !unmoved || manifest.holdsDeletes() || homes.contains(manifest.path()))
            .toList();
    Map<String, PlannedFile> found = new LinkedHashMap<>();
    ScanPlan plan =
        planner.plan(
            candidates, Filter.allRows(), Set.of(), entry -> paths.contains(entry.file().path()));
    for (PlannedFile file : plan.files()) {
      // A delete file marks every listing of a path, but a copy would replace only some.
      if (found.put(file.path(), file) != null && change.removal() instanceof Removal.WholeFiles) {
        throw listedTwice(file.path());
      }
    }
    return found;
  }

  SeracException listedTwice(String path) {
    return ErrorCode.CORRUPT_FILE.error(
        "The table at %s lists %s twice, so rewriting that file or its deletes could lose or double"
            + " rows. Nothing was committed. Write the table anew with INSERT OVERWRITE.",
        base.location(), path);
  }

  /** The commits to the branch since the statement read it, newest first. */
  List<Snapshot> others() {
    return history()
        .orElseThrow(
            () ->
                new Conflict(
                        head,
                        "no longer descends from the snapshot that this statement read:"
                            + " the branch was rolled back or replaced, or its history has expired")
                    .toError(change, false));
  }

  private Optional<List<Snapshot>> history() {
    Long readId = change.read().snapshotId();
    return head == null
        ? Optional.of(List.<Snapshot>of()).filter(none -> readId == null)
        : base.snapshotsAfter(readId, head);
  }

  /** Whether the branch still descends from the snapshot that was read. */
  boolean continuesRead() {
    return history().isPresent();
  }

  /** The entries that a commit added or deleted, with the statistics that the read set needs. */
  List<ManifestEntry> entriesChangedBy(Snapshot other) {
    return staging.once(
        other, () -> planner.entriesChangedBy(other, change.read().filter().fieldIds()::contains));
  }

  /** Throws unless a file that a removal by filter covers only in part can be left as it is. */
  void checkMayStay(PlannedFile file) {
    Optional<Snapshot> author =
        others().stream().filter(other -> other.id() == file.entry().snapshotId()).findFirst();
    if (author.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Cannot overwrite by this filter, which may match only some rows of %s. Filter on"
              + " partition boundaries, or use MERGE or DELETE.",
          file.path());
    }
    boolean onlyAppended = author.get().operation().equals(Snapshot.APPEND);
    if (change.isolation() == Isolation.SERIALIZABLE || !onlyAppended) {
      throw new Conflict(
              author.get(),
              "added " + file.path() + ", of which this statement may remove some rows")
          .toError(change, onlyAppended);
    }
  }
}
