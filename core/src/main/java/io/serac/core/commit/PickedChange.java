package io.serac.core.commit;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.serac.core.codec.ManifestLists;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.ManifestEntry.Status;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.option.UpsertProperties;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Planner;
import io.serac.core.storage.Workers;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The change that a cherry-picked snapshot made, and whether it can be made again on main. */
final class PickedChange {
  private final Snapshot picked;
  private final TableMetadata base;
  private final Staging staging;
  private final Planner planner;

  /** Keys the entries that a snapshot added or deleted, which all attempts share. */
  private record Changes(long snapshotId, Status status) {}

  PickedChange(Snapshot picked, TableMetadata base, Staging staging) {
    this.picked = picked;
    this.base = base;
    this.staging = staging;
    this.planner = staging.environment().planner(base);
  }

  void checkFitsSchema() {
    TableMetadata then =
        PastVersions.thatAdded(picked, base, planner.storage())
            .orElseGet(
                () ->
                    Proposal.of(new Update.SetCurrentSchema(base.schemaOf(picked).id()))
                        .applyTo(base, base.lastUpdatedMillis()));
    boolean addsRows = !picked.operation().equals(Snapshot.DELETE);
    Optional<String> misfit = new SchemaFit(then, Command.APPEND, addsRows, base).misfit();
    if (misfit.isPresent()) {
      throw refusal("a later commit " + misfit.get());
    }
  }

  /** Proposes a child of the first of {@code main}, which is main's history. */
  Proposal repeatOn(List<Snapshot> main, Map<String, String> summary) {
    boolean replaces = Boolean.parseBoolean(picked.summary().get(CherryPick.REPLACES_PARTITIONS));
    if (picked.summary().containsKey(CherryPick.FROM_MERGE)
        || !(replaces || picked.operation().equals(Snapshot.APPEND))) {
      throw refusal(
          "main has moved since it was made, and only an append or a dynamic overwrite can follow other commits");
    }
    if (UpsertProperties.ENABLED.from(base.properties())) {
      throw refusal("main has moved since it was made, and may have got the same keys");
    }
    checkHistoryIsKnown(main);
    List<Manifest> manifests =
        main.isEmpty() ? List.of() : ManifestLists.read(planner.storage(), main.get(0));
    List<ContentFile> added = filesChangedBy(picked, Status.ADDED);
    checkNeverOnMainOrRemoved(pathsOf(added), manifests);
    Map<String, String> details = new LinkedHashMap<>(summary);
    if (replaces) {
      details.put(CherryPick.REPLACES_PARTITIONS, "true");
    }
    return new NextSnapshot(base, Ref.MAIN, staging)
        .propose(
            picked.operation(),
            manifests,
            added.stream().map(ContentFile::withoutRowIds).toList(),
            FileEdit.removing(replaces ? replacedFiles(added, manifests) : List.of()),
            details);
  }

  /**
   * Were a part of main's history since the snapshot unknown, it could have been published there.
   */
  private void checkHistoryIsKnown(List<Snapshot> main) {
    Snapshot oldest = Iterables.getLast(main, null);
    boolean isKnown =
        oldest != null
            && (oldest.timestampMillis() <= picked.timestampMillis()
                || base.ancestry(picked)
                    .anyMatch(own -> Objects.equals(own.parentId(), oldest.parentId())));
    if (!isKnown && (oldest != null || base.currentSchemaId() != base.schemaOf(picked).id())) {
      throw refusal("the table was replaced since, or main's history of that time has expired");
    }
  }

  /** A path that is live twice doubles rows. One that was removed may be deleted by an expiry. */
  private void checkNeverOnMainOrRemoved(Set<String> paths, List<Manifest> manifests) {
    List<Manifest> recent =
        manifests.stream()
            .filter(
                manifest ->
                    !manifest.holdsDeletes()
                        && manifest.sequenceNumber() >= picked.sequenceNumber())
            .toList();
    if (!planner
        .plan(recent, Filter.allRows(), Set.of(), entry -> paths.contains(entry.file().path()))
        .files()
        .isEmpty()) {
      throw ErrorCode.ALREADY_PUBLISHED.error(
          "The files of snapshot %d are already in main. Nothing was committed.", picked.id());
    }
    Workers.forEach(
        planner.executor(),
        base.snapshots().values().stream()
            .filter(other -> other.sequenceNumber() >= picked.sequenceNumber())
            .filter(other -> !other.operation().equals(Snapshot.APPEND))
            .toList(),
        other -> {
          if (!Collections.disjoint(paths, pathsOf(filesChangedBy(other, Status.DELETED)))) {
            throw refusal("snapshot " + other.id() + " has removed some of its files");
          }
        });
  }

  /** Main's files in the overwritten partitions, which must be as the overwrite found them. */
  private List<PlannedFile> replacedFiles(List<ContentFile> added, List<Manifest> manifests) {
    Set<Partition> partitions = added.stream().map(ContentFile::partition).collect(toSet());
    boolean isWhole =
        partitions.stream().anyMatch(each -> base.spec(each.specId()).isUnpartitioned());
    List<PlannedFile> now =
        planner
            .plan(
                manifests,
                Filter.allRows(),
                Set.of(),
                entry -> isWhole || partitions.contains(entry.file().partition()))
            .files();
    Set<Long> seen = base.ancestry(picked).map(Snapshot::id).collect(toSet());
    boolean hasNewDeletes =
        now.stream()
            .flatMap(file -> file.deletes().stream())
            .anyMatch(
                delete ->
                    base.snapshots().containsKey(delete.snapshotId())
                        && !seen.contains(delete.snapshotId()));
    if (hasNewDeletes
        || !pathsOf(Lists.transform(now, PlannedFile::file))
            .equals(pathsOf(filesChangedBy(picked, Status.DELETED)))) {
      throw refusal("other commits have changed the partitions that it overwrites");
    }
    return now;
  }

  /** The data files that a snapshot added, with their statistics, or deleted. */
  private List<ContentFile> filesChangedBy(Snapshot snapshot, Status status) {
    return staging.once(
        new Changes(snapshot.id(), status),
        () ->
            planner.entriesChangedBy(snapshot, id -> status == Status.ADDED).stream()
                .filter(entry -> entry.status() == status && entry.file().isData())
                .map(ManifestEntry::file)
                .toList());
  }

  private static Set<String> pathsOf(List<ContentFile> files) {
    return files.stream().map(ContentFile::path).collect(toSet());
  }

  private SeracException refusal(String reason) {
    return ErrorCode.COMMIT_CONFLICT.error(
        "Cannot cherry-pick snapshot %d (%s): %s. Nothing was committed. Run its statement again.",
        picked.id(), picked.operation(), reason);
  }
}
