package io.serac.core.commit;

import static java.util.stream.Collectors.toSet;

import io.serac.core.codec.ManifestLists;
import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.scan.Planner;
import io.serac.core.storage.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Takes files that no longer exist out of a branch, with the deletes that apply to them alone.
 *
 * @param readId the snapshot in which they were found
 */
public record DropLostFiles(String branch, long readId, Set<ContentFile.Key> lost)
    implements Operation {
  /** Visits the live entries of some paths, each with its manifest's path. */
  public static void forEachLive(
      Planner planner,
      List<Manifest> manifests,
      Set<String> paths,
      BiConsumer<String, ContentFile> action) {
    for (Manifest manifest : manifests) {
      planner.read(
          manifest,
          id -> false,
          entry -> {
            if (entry.isLive() && paths.contains(entry.file().path())) {
              action.accept(manifest.path(), entry.file());
            }
          });
    }
  }

  @Override
  public Proposal plan(TableMetadata base, Staging staging) {
    Environment environment = staging.environment();
    Set<String> paths = lost.stream().map(ContentFile.Key::path).collect(toSet());
    Snapshot head = base.snapshotOf(branch);
    if (base.snapshotsAfter(readId, head).isEmpty()
        || Workers.map(
                environment.executor(), List.copyOf(paths), environment.storage()::fileExists)
            .contains(true)) {
      throw ErrorCode.COMMIT_CONFLICT.error(
          "While %s of the table at %s was repaired, it was replaced or a lost file came back."
              + " It was not changed; run the repair again.",
          branch, base.location());
    }
    Planner planner =
        new Planner(environment.storage(), environment.executor(), base, base.schema());
    List<Manifest> manifests = ManifestLists.read(environment.storage(), head);
    FileEdit edit =
        FileEdit.removing(
            planner
                .plan(
                    manifests,
                    Filter.allRows(),
                    Set.of(),
                    entry -> lost.contains(entry.file().key()))
                .files());
    List<ContentFile> deletes = new ArrayList<>();
    forEachLive(
        planner,
        manifests.stream().filter(Manifest::holdsDeletes).toList(),
        paths,
        (manifest, file) -> {
          if (lost.contains(file.key())) {
            edit.remove(manifest, file);
            deletes.add(file);
          }
        });
    String operation = deletes.isEmpty() ? Snapshot.DELETE : Snapshot.OVERWRITE;
    return edit.removed().isEmpty()
        ? Proposal.of()
        : new NextSnapshot(base, branch, staging)
            .propose(operation, manifests, List.of(), edit, Map.of());
  }
}
