package io.serac.core.feed;

import com.google.common.collect.Streams;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The commits that a read of the change feed covers. Starts are exclusive, and ends inclusive. */
public record ChangeRange(
    Optional<Long> startId,
    Optional<Long> startMillis,
    Optional<Long> endId,
    Optional<Long> endMillis) {
  public ChangeRange {
    if ((startId.isPresent() && startMillis.isPresent())
        || (endId.isPresent() && endMillis.isPresent())) {
      throw ErrorCode.INVALID_OPTION.error(
          "An end of the range has both a snapshot id and a timestamp. Give only one.");
    } else if (startMillis.orElse(Long.MIN_VALUE) > endMillis.orElse(Long.MAX_VALUE)) {
      throw ErrorCode.INVALID_OPTION.error("start-timestamp is after end-timestamp. Swap them.");
    }
  }

  /** The commits that may have changed rows, oldest first. Throws unless all of them are known. */
  public List<Step> steps(TableMetadata table, @Nullable Snapshot head) {
    Optional<Snapshot> end = endId.map(table::snapshot).or(() -> Optional.ofNullable(head));
    if (endMillis.isPresent()) {
      end = end.flatMap(newest -> asOf(table, newest, endMillis.get()));
    }
    if (end.isEmpty()) {
      if (startId.isPresent()) {
        throw notAncestor(startId.get());
      }
      return List.of();
    }
    Snapshot last = end.get();
    Long start =
        startId
            .or(() -> startMillis.flatMap(time -> asOf(table, last, time)).map(Snapshot::id))
            .orElse(null);
    List<Snapshot> line =
        table
            .snapshotsAfter(start, last)
            .orElseThrow(() -> start == null ? expired(table, last) : notAncestor(start));
    return Step.commits(line).stream().filter(step -> step.kind() != Step.Kind.REPLACE).toList();
  }

  /** The newest ancestor that is as old as the time. Empty if the table had no snapshot then. */
  private static Optional<Snapshot> asOf(TableMetadata table, Snapshot newest, long millis) {
    Optional<Snapshot> found =
        table.ancestry(newest).filter(each -> each.timestampMillis() <= millis).findFirst();
    if (found.isEmpty() && table.snapshotsAfter(null, newest).isEmpty()) {
      throw expired(table, newest);
    }
    return found;
  }

  private static SeracException expired(TableMetadata table, Snapshot newest) {
    Snapshot oldest = Streams.findLast(table.ancestry(newest)).orElseThrow();
    return ErrorCode.SNAPSHOT_NOT_FOUND.error(
        "The history before snapshot %d, of %s, has expired, so changes would be missing. Set start-snapshot-id to that snapshot or a later one.",
        oldest.id(), Instant.ofEpochMilli(oldest.timestampMillis()));
  }

  private static SeracException notAncestor(long start) {
    return ErrorCode.SNAPSHOT_NOT_FOUND.error(
        "Snapshot %d does not lead to the end of the range: it is later, was rolled back or is on another branch, or commits after it have expired. See the table's history.",
        start);
  }
}
