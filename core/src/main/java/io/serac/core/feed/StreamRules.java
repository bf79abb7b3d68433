package io.serac.core.feed;

import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a stream reads.
 *
 * @param ofChanges whether it reads the change feed, rather than appended rows
 * @param fromMillis a new stream starts with the first commit at or after this, if it is given
 * @param crossesGaps whether the net change across expired commits may stand for them
 */
public record StreamRules(
    boolean ofChanges,
    boolean skipsDeletes,
    boolean skipsOverwrites,
    Optional<Long> fromMillis,
    boolean crossesGaps) {

  /** The steps that a bookmark has not completed, up to a snapshot. */
  List<Step> steps(TableMetadata table, Bookmark start, Snapshot end) {
    if (start.equals(Bookmark.START)) {
      return fromMillis
          .map(time -> stepsSince(table, time, end))
          .orElseGet(() -> List.of(Step.contentsOf(end)));
    }
    List<Step> steps = new ArrayList<>();
    if (!start.isComplete()) {
      Snapshot begun = table.snapshots().get(start.snapshotId());
      if (begun == null) {
        throw lost(table, start);
      }
      steps.add(start.ofContents() ? Step.contentsOf(begun) : Step.commit(begun));
    }
    steps.addAll(
        table
            .snapshotsAfter(start.snapshotId(), end)
            .map(Step::commits)
            .orElseGet(() -> acrossGap(table, start, end)));
    return steps;
  }

  /** Appended rows start, as in Iceberg, at the oldest snapshot left. No change may be missing. */
  List<Step> stepsSince(TableMetadata table, long millis, Snapshot end) {
    if (ofChanges) {
      return new ChangeRange(
              Optional.empty(),
              Optional.of(LongMath.saturatedSubtract(millis, 1)),
              Optional.empty(),
              Optional.empty())
          .steps(table, end);
    }
    return Step.commits(
        table.ancestry(end).takeWhile(each -> each.timestampMillis() >= millis).toList());
  }

  /**
   * Whether the history that leads to a snapshot has expired up to a commit after the start time.
   */
  boolean mayHaveLostStart(TableMetadata table, Snapshot end) {
    return fromMillis.isPresent()
        && table
            .ancestry(end)
            .noneMatch(
                each -> each.timestampMillis() < fromMillis.get() || each.parentId() == null);
  }

  static SeracException lostStart(TableMetadata table) {
    return ErrorCode.SNAPSHOT_NOT_FOUND.error(
        "Snapshots of the table at %s expired before the stream's first batch was done, so it could miss commits after its start time. Start it with a new checkpoint; the option consumer-id prevents this.",
        table.location());
  }

  private List<Step> acrossGap(TableMetadata table, Bookmark start, Snapshot end) {
    Snapshot last = table.snapshots().get(start.snapshotId());
    List<Snapshot> line = table.ancestry(end).toList();
    Snapshot oldest = line.get(line.size() - 1);
    if (!crossesGaps
        || last == null
        || oldest.parentId() == null
        || !Subscriber.isOlder(last, oldest)) {
      throw lost(table, start);
    }
    List<Step> steps = Lists.newArrayList(new Step(Step.Kind.GAP, last.id(), oldest));
    steps.addAll(Step.commits(line.subList(0, line.size() - 1)));
    return steps;
  }

  static SeracException lost(TableMetadata table, Bookmark place) {
    return ErrorCode.SNAPSHOT_NOT_FOUND.error(
        "The stream is at snapshot %d of the table at %s and cannot go on: the table was rolled back or replaced, rows were erased, or unread snapshots have expired, which the option consumer-id prevents. Start it with a new checkpoint.",
        place.snapshotId(), table.location());
  }

  /**
   * Refuses a table whose new rows may not fit the columns that a stream started with. Spark would
   * take a NULL in a column that it knows as required for zero.
   */
  public static void checkColumns(Schema started, TableMetadata table) {
    for (Field old : started.allFields()) {
      if (table.schema().find(old.id()).filter(now -> fits(now, old)).isEmpty()) {
        throw ErrorCode.SCHEMA_MISMATCH.error(
            "Column %s of the table at %s was dropped, widened or made optional after the stream was defined. Define it again, and start it on the same checkpoint.",
            started.nameOf(old.id()), table.location());
      }
    }
  }

  private static boolean fits(Field now, Field old) {
    return (now.required() || !old.required())
        && (old.type().isNested() || old.type().equals(now.type()));
  }

  /** Whether the stream passes over a step. */
  boolean skips(Step step) {
    return !ofChanges && step.kind() == Step.Kind.CHANGE;
  }

  /** The error for a step that the stream may neither read nor pass over. */
  Optional<SeracException> refusal(Step step) {
    boolean isDelete = step.after().operation().equals(Snapshot.DELETE);
    if (!skips(step) || (isDelete ? skipsDeletes : skipsOverwrites)) {
      return Optional.empty();
    }
    return Optional.of(
        ErrorCode.UNSUPPORTED_FEATURE.error(
            "Snapshot %d is no append, and a stream over a table gives only appended rows. Stream the table's changes, or set streaming-skip-%s-snapshots to pass over it.",
            step.after().id(), isDelete ? Snapshot.DELETE : Snapshot.OVERWRITE));
  }

  /** Refuses to pass over rows that expired commits removed, unless an option allows it. */
  public void checkMayMissDeletes(Step gap) {
    if (!skipsDeletes && !skipsOverwrites) {
      throw ErrorCode.UNSUPPORTED_FEATURE.error(
          "Expired commits before snapshot %d removed rows, and a stream over a table gives only appended rows. Stream the table's changes, or set streaming-skip-delete-snapshots to take only the new rows.",
          gap.after().id());
    }
  }
}
