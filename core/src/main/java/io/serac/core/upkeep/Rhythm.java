package io.serac.core.upkeep;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import java.util.EnumSet;
import java.util.Set;

/**
 * Says which checks are due after a commit to main. It reads no file and keeps no state, so all
 * writers agree, and a run that died or found nothing is not repeated before the next beat.
 */
public final class Rhythm {
  /** The fewest commits from one look to the next. */
  private static final int BEAT = 10;

  /** A look at the files reads every manifest, so it waits until about this part is new. */
  private static final int NEW_FILES_DIVISOR = 16;

  private static final int CHANGED_ROWS_DIVISOR = 100;

  /** A commit that deletes as many rows, and the table's limit of them, does not wait. */
  private static final int MANY_DELETES = 10_000;

  private static final Set<Check> FROM_METADATA =
      EnumSet.of(
          Check.STATISTICS, Check.PARTITION_STATISTICS, Check.SNAPSHOTS, Check.METADATA_FILES);
  private static final Set<Check> FROM_MANIFESTS =
      EnumSet.of(Check.SMALL_FILES, Check.DELETED_ROWS, Check.MANIFESTS);

  private Rhythm() {}

  public static Set<Check> due(TableMetadata table) {
    Set<Check> due = EnumSet.noneOf(Check.class);
    Snapshot head = table.currentSnapshot().orElse(null);
    if (head == null || !MaintenanceProperties.isAutomatic(table.properties())) {
      return due;
    }
    if (beats(table, head, BEAT)) {
      due.addAll(FROM_METADATA);
    }
    if (beats(table, head, periodOfFiles(head)) || deletesMany(table, head)) {
      due.addAll(FROM_MANIFESTS);
    }
    return due;
  }

  /** Maintenance and other branches use up numbers too, so a beat is a multiple that was passed. */
  private static boolean beats(TableMetadata table, Snapshot head, long period) {
    if (table.formatVersion() < 2) {
      return table.snapshotLog().size() % BEAT == 0;
    }
    long previous = head.sequenceNumber() - 1;
    for (Snapshot earlier : (Iterable<Snapshot>) table.ancestry(head).skip(1)::iterator) {
      previous = earlier.sequenceNumber();
      if (!earlier.operation().equals(Snapshot.REPLACE)) {
        break;
      }
    }
    return head.sequenceNumber() / period > previous / period;
  }

  /** A power of two of beats, so that commits of about one size agree on it. */
  private static long periodOfFiles(Snapshot head) {
    long byFiles =
        head.total("data-files").orElse(0)
            / NEW_FILES_DIVISOR
            / Math.max(1, count(head, "added-data-files"));
    long byRows =
        head.total("records").orElse(0) / CHANGED_ROWS_DIVISOR / Math.max(1, changedRows(head));
    return BEAT * Math.max(1, Long.highestOneBit(Math.min(byFiles, byRows) / BEAT));
  }

  private static boolean deletesMany(TableMetadata table, Snapshot head) {
    long deletes = newDeletes(head);
    return deletes >= MANY_DELETES
        && deletes
            >= MaintenanceProperties.DELETED_SHARE.from(table.properties())
                * head.total("records").orElse(0);
  }

  /** About how many rows a commit added or removed. */
  static long changedRows(Snapshot commit) {
    return commit.operation().equals(Snapshot.REPLACE)
        ? 0
        : Math.max(
            count(commit, "added-records"), count(commit, "deleted-records") + newDeletes(commit));
  }

  /** A new vector repeats the positions of the one that it replaces. */
  private static long newDeletes(Snapshot commit) {
    return Math.max(
            0, count(commit, "added-position-deletes") - count(commit, "removed-position-deletes"))
        + count(commit, "added-equality-deletes");
  }

  private static long count(Snapshot commit, String name) {
    return requireNonNullElse(Longs.tryParse(commit.summary().getOrDefault(name, "")), 0L);
  }
}
