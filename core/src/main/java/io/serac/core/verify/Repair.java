package io.serac.core.verify;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.serac.core.codec.ManifestLists;
import io.serac.core.commit.DropLostFiles;
import io.serac.core.commit.Operation;
import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Filter;
import io.serac.core.maintenance.TableFile;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.scan.Planner;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes lost files out of each branch, with a snapshot that a rollback can undo.
 *
 * @param dropsDeletes the consent to drop a lost delete file although rows then return
 */
public record Repair(Verification verification, boolean dryRun, boolean dropsDeletes) {
  /**
   * A lost file of one ref, and what became of it.
   *
   * @param rows the rows that it held or deleted; null for statistics
   */
  public record Loss(
      String ref, String path, TableFile.Kind content, @Nullable Long rows, Action action) {}

  public enum Action {
    DROPPED,
    WOULD_DROP,
    /** Rows that it deleted would return. */
    NEEDS_CONSENT,
    /** A tag names one state for good. */
    KEPT_ON_TAG
  }

  public List<Loss> run(Supplier<TableMetadata> latest, Consumer<Operation> commit) {
    Set<String> lost = findLost(latest);
    TableMetadata table = latest.get();
    List<Loss> losses = new ArrayList<>();
    if (!lost.isEmpty()) {
      for (String ref : new TreeSet<>(table.refs().keySet())) {
        losses.addAll(repairStatistics(table, ref, lost, commit));
        losses.addAll(repairFiles(table, ref, lost, commit));
      }
    }
    return losses;
  }

  private Set<String> findLost(Supplier<TableMetadata> latest) {
    List<Fault> faults =
        Verification.onLatest(
            latest,
            table -> table,
            table -> verification.run(table, Verification.heads(table), null));
    for (Fault fault : faults) {
      if (fault.kind() == Fault.Kind.UNREADABLE_FILE) {
        throw ErrorCode.STORAGE_FAILURE.error(
            "Cannot tell whether %s is lost. Nothing was changed. %s",
            fault.path(), fault.detail());
      } else if (fault.kind() == Fault.Kind.BROKEN_MANIFEST) {
        throw ErrorCode.CORRUPT_FILE.error(
            "Cannot repair around the broken manifest %s. Nothing was changed. Restore it, or move"
                + " the ref away from snapshot %d. %s",
            fault.path(), fault.snapshotId(), fault.detail());
      }
    }
    return faults.stream()
        .filter(fault -> fault.kind() == Fault.Kind.MISSING_FILE)
        .map(Fault::path)
        .collect(toSet());
  }

  private List<Loss> repairFiles(
      TableMetadata table, String ref, Set<String> lost, Consumer<Operation> commit) {
    Planner planner = verification.environment().planner(table);
    List<Manifest> manifests = ManifestLists.read(planner.storage(), table.snapshotOf(ref));
    List<ContentFile> files =
        manifests.stream()
            .flatMap(manifest -> planner.liveEntries(manifest).stream())
            .map(ManifestEntry::file)
            .filter(file -> lost.contains(file.path()))
            .toList();
    Set<ContentFile.Key> hidingRows = new HashSet<>();
    if (!files.stream().allMatch(ContentFile::isData)) {
      planner
          .plan(manifests, Filter.allRows(), Set.of(), entry -> !lost.contains(entry.file().path()))
          .files()
          .forEach(file -> hidingRows.addAll(file.deleteKeys()));
    }

    boolean isBranch = requireNonNull(table.refs().get(ref)).isBranch();
    Set<ContentFile.Key> dropped = new HashSet<>();
    List<Loss> losses = new ArrayList<>();
    for (ContentFile file : files) {
      Action action = dropping();
      if (!isBranch) {
        action = Action.KEPT_ON_TAG;
      } else if (hidingRows.contains(file.key()) && !dropsDeletes) {
        action = Action.NEEDS_CONSENT;
      } else {
        dropped.add(file.key());
      }
      losses.add(new Loss(ref, file.path(), TableFile.of(file).kind(), file.recordCount(), action));
    }
    if (!dryRun && !dropped.isEmpty()) {
      commit.accept(new DropLostFiles(ref, table.snapshotOf(ref).id(), dropped));
    }
    return losses;
  }

  private List<Loss> repairStatistics(
      TableMetadata table, String ref, Set<String> lost, Consumer<Operation> commit) {
    long id = table.snapshotOf(ref).id();
    Map<String, Update> removals = new TreeMap<>();
    Optional.ofNullable(table.statistics().get(id))
        .ifPresent(file -> removals.put(file.path(), new Update.RemoveStatistics(id)));
    Optional.ofNullable(table.partitionStatistics().get(id))
        .ifPresent(file -> removals.put(file.path(), new Update.RemovePartitionStatistics(id)));
    removals.keySet().retainAll(lost);
    if (!dryRun && !removals.isEmpty()) {
      commit.accept((base, staging) -> new Proposal(List.of(), List.copyOf(removals.values())));
    }
    return removals.keySet().stream()
        .map(path -> new Loss(ref, path, TableFile.Kind.STATISTICS, null, dropping()))
        .toList();
  }

  private Action dropping() {
    return dryRun ? Action.WOULD_DROP : Action.DROPPED;
  }
}
