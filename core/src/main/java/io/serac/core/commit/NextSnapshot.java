package io.serac.core.commit;

import com.google.common.collect.Iterables;
import io.serac.core.codec.ManifestLists;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Requirement;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Assembles a branch's next snapshot: its manifests, its manifest list and its summary. */
final class NextSnapshot {
  private final TableMetadata base;
  private final String branch;
  private final Staging staging;
  private final @Nullable Ref ref;
  private final long id;
  private final long sequenceNumber;
  private final ManifestEditor editor;
  private long dataSequenceNumber = ManifestEntry.INHERITED;

  NextSnapshot(TableMetadata base, String branch, Staging staging) {
    this.base = base;
    this.branch = branch;
    this.staging = staging;
    this.ref = base.refs().get(branch);
    if (ref == null
        ? !branch.equals(Ref.MAIN) && !branch.startsWith(Ref.RESERVED_PREFIX)
        : !ref.isBranch()) {
      throw ErrorCode.REF_NOT_FOUND.error(
          "The table at %s has no branch '%s' to write to. Nothing was committed.",
          base.location(), branch);
    }
    this.id =
        staging.once(
            List.of(NextSnapshot.class, branch),
            () -> staging.environment().random().nextLong(1, Long.MAX_VALUE));
    this.sequenceNumber = base.formatVersion() == 1 ? 0 : base.lastSequenceNumber() + 1;
    this.editor = new ManifestEditor(base, id, staging);
  }

  /** Gives the added data files an earlier sequence number, so that later deletes apply to them. */
  void datesRowsAt(long earlier) {
    dataSequenceNumber = earlier;
  }

  Proposal propose(
      String operation,
      List<Manifest> inherited,
      List<ContentFile> addedData,
      FileEdit edit,
      Map<String, String> properties) {
    Summary summary = new Summary(base);
    List<Manifest> manifests = new ArrayList<>(editor.add(addedData, dataSequenceNumber));
    manifests.addAll(editor.add(edit.addedDeletes(), ManifestEntry.INHERITED));
    Iterables.concat(addedData, edit.addedDeletes()).forEach(summary::added);
    long oldestAdded =
        dataSequenceNumber == ManifestEntry.INHERITED ? Long.MAX_VALUE : dataSequenceNumber;
    manifests.addAll(editor.remove(inherited, edit.removed(), oldestAdded, summary));

    Snapshot parent = base.head(branch).orElse(null);
    return listing(
        editor.merge(manifests),
        parent == null ? null : parent.id(),
        summary.finish(operation, parent, properties));
  }

  /** Moves the branch to a snapshot of just these manifests. */
  Proposal listing(List<Manifest> manifests, @Nullable Long parentId, Map<String, String> summary) {
    List<Manifest> listed = number(manifests);
    boolean hasLineage = base.formatVersion() >= 3;
    String listPath = staging.newPath(Locations.metadataFolder(base), "snap-" + id + "-", ".avro");
    Snapshot snapshot =
        new Snapshot(
            id,
            parentId,
            sequenceNumber,
            // Later than every entry of the log, so that a time names one snapshot.
            Math.max(staging.environment().time().nowMillis(), base.lastUpdatedMillis() + 1),
            listPath,
            List.of(),
            summary,
            base.currentSchemaId(),
            hasLineage ? base.nextRowId() : null,
            hasLineage ? rowIdsTaken(listed) : null);
    ManifestLists.write(
        staging.environment().storage(), listPath, base.formatVersion(), snapshot, listed);
    staging.use(listPath);
    listed.forEach(manifest -> staging.use(manifest.path()));
    return new Proposal(
        List.of(new Requirement.RefAt(branch, base.head(branch).map(Snapshot::id).orElse(null))),
        List.of(
            new Update.AddSnapshot(snapshot),
            new Update.SetRef(branch, ref == null ? Ref.branch(id) : ref.movedTo(id))));
  }

  long id() {
    return id;
  }

  ManifestEditor editor() {
    return editor;
  }

  long sequenceNumber() {
    return sequenceNumber;
  }

  /** Gives new manifests this commit's sequence number, and row ids to those that have none. */
  private List<Manifest> number(List<Manifest> manifests) {
    List<Manifest> numbered = new ArrayList<>();
    long nextRowId = base.nextRowId();
    for (Manifest manifest : manifests) {
      Manifest.Counts counts = editor.counts(manifest);
      Long firstRowId = manifest.firstRowId();
      if (firstRowId == null && base.formatVersion() >= 3 && !manifest.holdsDeletes()) {
        firstRowId = nextRowId;
        nextRowId += counts.addedRows() + counts.existingRows();
      }
      numbered.add(manifest.committed(sequenceNumber, counts, firstRowId));
    }
    return numbered;
  }

  private long rowIdsTaken(List<Manifest> numbered) {
    long end = base.nextRowId();
    for (Manifest manifest : numbered) {
      Long first = manifest.firstRowId();
      if (first != null && first >= base.nextRowId()) {
        Manifest.Counts counts = editor.counts(manifest);
        end = Math.max(end, first + counts.addedRows() + counts.existingRows());
      }
    }
    return end - base.nextRowId();
  }
}
