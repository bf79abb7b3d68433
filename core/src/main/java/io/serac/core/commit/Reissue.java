package io.serac.core.commit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.Positions;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.RowMoves;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.scan.PlannedFile;
import io.serac.core.type.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Moves a branch or tag to a snapshot that keeps no record of some files: no deleted entry, no
 * bound and no partition in its summary. Since it does not say what changed, it names a parent that
 * the table lacks. To every engine its past has then expired, so a statement that raced with it, or
 * a reader of changes, fails and cannot overlook it. It fits only the base that it was planned on.
 *
 * @param schema the one that the ref is read with
 * @param replaced data files that leave, with the deletes that apply to them alone
 * @param added new data files with every delete applied. They are deleted unless committed.
 * @param remarked data files whose deleted positions move to a new delete file
 * @param banned the paths of manifests to write anew, and of delete files that leave
 */
public record Reissue(
    String ref,
    Schema schema,
    List<PlannedFile> replaced,
    List<ContentFile> added,
    List<PlannedFile> remarked,
    Set<String> banned,
    DeleteFiles deleteFiles)
    implements Operation {
  private static final int FILES_PER_MANIFEST = 20_000;

  @Override
  public Proposal plan(TableMetadata base, Staging staging) {
    added.forEach(file -> staging.use(staging.track(file.path())));
    Snapshot head = base.snapshotOf(ref);
    // Even a tag is written as a branch would be, if the tag's schema were the table's.
    TableMetadata view =
        Proposal.of(
                new Update.SetCurrentSchema(schema.id()),
                new Update.SetRef(ref, Ref.branch(head.id())))
            .applyTo(base, base.lastUpdatedMillis());
    Attempt attempt = Attempt.ofMaintenance(view, ref, null, List.of(), deleteFiles, view, staging);
    FileEdit edit = new RowMarker(attempt, path -> new Positions()).mark(remarked);
    replaced.forEach(edit::removeWithDeletes);

    NextSnapshot next = new NextSnapshot(view, ref, staging);
    ManifestEditor editor = next.editor();
    Summary summary = new Summary(view);
    long parentId = staging.environment().random().nextLong(1, Long.MAX_VALUE);
    long sequence = next.sequenceNumber();
    Map<List<?>, List<ManifestEntry>> fresh = new LinkedHashMap<>();
    for (ContentFile file : Iterables.concat(added, edit.addedDeletes())) {
      summary.added(file);
      fresh
          .computeIfAbsent(
              List.of(file.partition().specId(), file.isData()), absent -> new ArrayList<>())
          .add(
              new ManifestEntry(ManifestEntry.Status.EXISTING, parentId, sequence, sequence, file));
    }
    List<Manifest> manifests = new ArrayList<>();
    fresh.values().forEach(entries -> manifests.addAll(write(editor, entries)));
    for (Manifest manifest : attempt.manifests()) {
      Set<ContentFile.Key> leaving = edit.removed().getOrDefault(manifest.path(), Set.of());
      manifests.addAll(
          leaving.isEmpty() && !banned.contains(manifest.path())
              ? List.of(manifest)
              : write(editor, staying(attempt.planner().entries(manifest), leaving, summary)));
    }

    Map<String, String> described =
        new LinkedHashMap<>(
            Maps.filterKeys(
                summary.finish(Snapshot.OVERWRITE, head, Map.of()),
                key -> key.equals(Snapshot.OPERATION) || key.startsWith("total-")));
    if (ref.startsWith(Ref.RESERVED_PREFIX)) {
      // Serac's own branches keep their state there, which tells of no row.
      described.putAll(
          Maps.filterKeys(
              head.summary(),
              key -> key.startsWith("serac.") && !key.equals(RowMoves.SUMMARY_KEY)));
    }
    Proposal made = next.listing(manifests, parentId, ImmutableMap.copyOf(described));
    Update moved = new Update.SetRef(ref, requireNonNull(base.refs().get(ref)).movedTo(next.id()));
    return new Proposal(
        made.requirements(),
        made.updates().stream()
            .map(update -> update instanceof Update.SetRef ? moved : update)
            .toList());
  }

  private List<ManifestEntry> staying(
      List<ManifestEntry> entries, Set<ContentFile.Key> leaving, Summary summary) {
    List<ManifestEntry> kept = new ArrayList<>();
    for (ManifestEntry entry : Iterables.filter(entries, ManifestEntry::isLive)) {
      ContentFile file = entry.file();
      if (leaving.contains(file.key()) || (!file.isData() && banned.contains(file.path()))) {
        summary.removed(file);
      } else {
        kept.add(entry.asExisting());
      }
    }
    return kept;
  }

  private static List<Manifest> write(ManifestEditor editor, List<ManifestEntry> entries) {
    return Lists.partition(entries, FILES_PER_MANIFEST).stream()
        .map(
            part -> {
              ContentFile first = part.get(0).file();
              return editor.write(first.partition().specId(), !first.isData(), part);
            })
        .toList();
  }
}
