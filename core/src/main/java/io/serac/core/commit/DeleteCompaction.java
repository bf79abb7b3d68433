package io.serac.core.commit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.serac.core.codec.ManifestLists;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.Positions;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.PlannedFile.PlannedDelete;
import io.serac.core.scan.Planner;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Gives the chosen data files one position delete file or vector each, and drops the delete files
 * that no data file needs. It is worked out anew on the version that it commits on, so it never
 * conflicts.
 *
 * @param chooser picks, from all live data files, those whose position deletes to rewrite
 */
public record DeleteCompaction(
    TableMetadata seen,
    String branch,
    UnaryOperator<List<PlannedFile>> chooser,
    DeleteFiles deleteFiles,
    Map<String, String> summary) {

  /** The delete files that left and entered, and their bytes. */
  public record Outcome(long removedFiles, long addedFiles, long removedBytes, long addedBytes) {}

  /** A live delete file, and the manifest that lists it. */
  private record Listed(String manifestPath, ContentFile file) {}

  public Outcome commit(Consumer<Operation> committer) {
    AtomicReference<Proposal> last = new AtomicReference<>();
    committer.accept((base, staging) -> last.updateAndGet(earlier -> plan(base, staging)));
    Proposal made = requireNonNull(last.get());
    return new Outcome(
        Summary.count(made, "removed-delete-files"), Summary.count(made, "added-delete-files"),
        Summary.count(made, "removed-files-size"), Summary.count(made, "added-files-size"));
  }

  /** What a commit would do now. The size of the new files is not known. */
  public Outcome preview(Planner planner) {
    List<Manifest> manifests =
        seen.head(branch)
            .map(head -> ManifestLists.read(planner.storage(), head))
            .orElse(List.of());
    List<PlannedFile> live = liveFiles(planner, manifests);
    List<PlannedFile> chosen = chooser.apply(live);
    List<Listed> unneeded = unneeded(planner, manifests, live, chosen);
    return new Outcome(
        unneeded.size(),
        chosen.size(),
        unneeded.stream().mapToLong(each -> each.file().contentSize()).sum(),
        0);
  }

  private Proposal plan(TableMetadata base, Staging staging) {
    Attempt attempt =
        Attempt.ofMaintenance(seen, branch, null, List.of(), deleteFiles, base, staging);
    List<PlannedFile> live = liveFiles(attempt.planner(), attempt.manifests());
    List<PlannedFile> chosen = chooser.apply(live);
    FileEdit edit = new RowMarker(attempt, path -> new Positions()).mark(chosen);
    unneeded(attempt.planner(), attempt.manifests(), live, chosen)
        .forEach(each -> edit.remove(each.manifestPath(), each.file()));
    return edit.removed().isEmpty() && edit.addedDeletes().isEmpty()
        ? Proposal.of()
        : new NextSnapshot(base, branch, staging)
            .propose(Snapshot.REPLACE, attempt.manifests(), List.of(), edit, summary);
  }

  /** The data files that have deletes. */
  private static List<PlannedFile> liveFiles(Planner planner, List<Manifest> manifests) {
    return deleteManifests(manifests).isEmpty()
        ? List.of()
        : planner.plan(manifests, Filter.allRows(), Set.of(), entry -> true).files().stream()
            .filter(file -> !file.deletes().isEmpty())
            .map(PlannedFile::withoutStats)
            .toList();
  }

  private static List<Manifest> deleteManifests(List<Manifest> manifests) {
    return manifests.stream()
        .filter(manifest -> manifest.holdsDeletes() && manifest.mayHaveLiveFiles())
        .toList();
  }

  private static List<Listed> unneeded(
      Planner planner, List<Manifest> manifests, List<PlannedFile> live, List<PlannedFile> chosen) {
    Set<String> rewritten = chosen.stream().map(PlannedFile::path).collect(toSet());
    Set<ContentFile.Key> needed = new HashSet<>();
    for (PlannedFile file : live) {
      for (PlannedDelete delete : file.deletes()) {
        if (delete.isByEquality() || !rewritten.contains(file.path())) {
          needed.add(delete.file().key());
        }
      }
    }
    List<Listed> unneeded = new ArrayList<>();
    for (Manifest manifest : deleteManifests(manifests)) {
      for (ManifestEntry entry : planner.liveEntries(manifest)) {
        if (!needed.contains(entry.file().key())) {
          unneeded.add(new Listed(manifest.path(), entry.file()));
        }
      }
    }
    return unneeded;
  }
}
