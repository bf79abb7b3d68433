package io.serac.core.feed;

import com.google.common.collect.Lists;
import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.scan.ChangedRows;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Planner;
import io.serac.core.scan.SnapshotDiff;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One step through a table's history.
 *
 * @param beforeId the snapshot that it starts from; null for an empty table
 */
public record Step(Kind kind, @Nullable Long beforeId, Snapshot after) {
  public enum Kind {
    /** From nothing to all the rows of a snapshot. */
    CONTENTS,
    APPEND,
    /** A commit that changed no row, such as a compaction. */
    REPLACE,
    /** Any other commit. */
    CHANGE,
    /** Across commits that have expired. */
    GAP
  }

  /** The least that a stream reads at once, with its place among the step's portions. */
  record Portion(int position, List<ChangedRows> rows) {}

  static Step contentsOf(Snapshot snapshot) {
    return new Step(Kind.CONTENTS, null, snapshot);
  }

  static Step commit(Snapshot snapshot) {
    Kind kind =
        switch (snapshot.operation()) {
          case Snapshot.APPEND -> Kind.APPEND;
          case Snapshot.REPLACE -> Kind.REPLACE;
          default -> Kind.CHANGE;
        };
    return new Step(kind, snapshot.parentId(), snapshot);
  }

  /** The steps for commits that are given newest first, oldest first. */
  static List<Step> commits(List<Snapshot> line) {
    return Lists.reverse(line).stream().map(Step::commit).toList();
  }

  public Changes changes(Planner planner, Filter filter) {
    return changesIn(portions(planner, filter));
  }

  Changes changesIn(List<Portion> portions) {
    return new Changes(
        this, portions.stream().flatMap(portion -> portion.rows().stream()).toList());
  }

  /** A step that can remove rows is one portion, so that no row is parted from its replacement. */
  List<Portion> portions(Planner planner, Filter filter) {
    return switch (kind) {
      case CONTENTS -> numbered(0, planner.plan(after, filter, Set.of()).files());
      case APPEND -> appended(planner, filter);
      case REPLACE -> List.of();
      case CHANGE, GAP ->
          List.of(
              new Portion(
                  0, new SnapshotDiff(planner, filter).between(before(planner.table()), after)));
    };
  }

  private @Nullable Snapshot before(TableMetadata table) {
    if (beforeId != null && !table.snapshots().containsKey(beforeId)) {
      throw ErrorCode.SNAPSHOT_NOT_FOUND.error(
          "What snapshot %d changed is no longer known, since its parent %d has expired. Set start-snapshot-id to %d or a later snapshot.",
          after.id(), beforeId, after.id());
    }
    return beforeId == null ? null : table.snapshot(beforeId);
  }

  /** Numbered as in Iceberg's checkpoints, where older files in a merged manifest leave a hole. */
  private List<Portion> appended(Planner planner, Filter filter) {
    List<Portion> portions = new ArrayList<>();
    int first = 0;
    for (Manifest manifest : planner.manifestsAddedBy(after)) {
      if (!manifest.holdsDeletes()) {
        List<PlannedFile> files =
            planner.plan(List.of(manifest), filter, Set.of(), this::isAdded).files();
        portions.addAll(numbered(first, files));
        Manifest.Counts counts = manifest.counts();
        first += counts == null ? files.size() : counts.addedFiles() + counts.existingFiles();
      }
    }
    return portions;
  }

  private boolean isAdded(ManifestEntry entry) {
    return entry.status() == ManifestEntry.Status.ADDED && entry.snapshotId() == after.id();
  }

  private static List<Portion> numbered(int first, List<PlannedFile> files) {
    return IntStream.range(0, files.size())
        .mapToObj(i -> new Portion(first + i, List.of(ChangedRows.inserted(files.get(i)))))
        .toList();
  }
}
