package io.serac.core.commit;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import io.serac.core.codec.ManifestLists;
import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.scan.Planner;
import io.serac.core.storage.Workers;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Takes files that no longer exist out of a branch, with the deletes that apply to them alone.
 *
 * @param readId the snapshot in which they were found
 */
public record DropLostFiles(String branch, long readId, Set<ContentFile.Key> lost)
    implements Operation {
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
    Planner planner = environment.planner(base);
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
    String operation = Snapshot.DELETE;
    for (Manifest manifest : Iterables.filter(manifests, Manifest::holdsDeletes)) {
      for (ManifestEntry entry : planner.liveEntries(manifest)) {
        if (lost.contains(entry.file().key())) {
          edit.remove(manifest.path(), entry.file());
          operation = Snapshot.OVERWRITE; // the rows that it deleted return
        }
      }
    }
    return edit.removed().isEmpty()
        ? Proposal.of()
        : new NextSnapshot(base, branch, staging)
            .propose(operation, manifests, List.of(), edit, Map.of());
  }
}
