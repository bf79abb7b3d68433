package io.serac.core.keyed;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.serac.core.commit.DropRef;
import io.serac.core.commit.FileChange;
import io.serac.core.commit.Operation;
import io.serac.core.commit.Staging;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.scan.PlannedFile;
import io.serac.core.storage.Storage;
import io.serac.core.type.Field;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The deletes that a keyed table remembers: rows on a reserved branch. Its head's summary says by
 * when each sequence number was reached, so a file's age outlives its snapshot.
 */
public record DeletedKeys(TableMetadata table, Keying keying) {
  public static final String BRANCH = Ref.RESERVED_PREFIX + "deleted-keys";

  private static final String TIMES = "serac.deleted-keys.times";
  private static final String COLUMNS = "serac.deleted-keys.columns";

  /**
   * Time is kept in this many steps, so a delete is remembered up to one step longer than asked.
   */
  private static final int STEPS = 16;

  /** The branch's small files of one step and partition are joined when there are this many. */
  private static final int FILES_TO_JOIN = 8;

  private static final long SMALL_FILE_BYTES = 1 << 20;

  public static Operation forgetting() {
    return new DropRef(BRANCH, true, true);
  }

  /** Whether a snapshot holds remembered deletes, be it one of a branch that was dropped. */
  public static boolean areStoredIn(TableMetadata table) {
    return table.refs().containsKey(BRANCH)
        || table.snapshots().values().stream().anyMatch(each -> each.summary().containsKey(TIMES));
  }

  public Optional<Snapshot> head() {
    return table.head(BRANCH);
  }

  /** Whether a file of the branch is too old to count, or was written for another key or order. */
  public boolean isForgotten(PlannedFile file, long nowMillis) {
    return !keying.remembersDeletes()
        || !summary().getOrDefault(COLUMNS, columns()).equals(columns())
        || file.entry().dataSequenceNumber() <= reachedBy(nowMillis - keying.rememberMillis());
  }

  /** Groups of remembered files that are worth joining. Their rows then count as new. */
  public List<List<PlannedFile>> toJoin(List<PlannedFile> files, long nowMillis) {
    long before = reachedBy(startOfStep(nowMillis) - 1);
    return files.stream()
        .filter(
            file ->
                file.entry().dataSequenceNumber() > before
                    && file.file().sizeInBytes() < SMALL_FILE_BYTES)
        .collect(groupingBy(file -> file.file().partition()))
        .values()
        .stream()
        .filter(group -> group.size() >= FILES_TO_JOIN)
        .toList();
  }

  /** Commits a change to the branch, and notes the time. */
  public static Operation recording(FileChange change, Keying keying) {
    return new Operation() {
      @Override
      public Proposal plan(TableMetadata base, Staging staging) {
        Map<String, String> summary =
            new DeletedKeys(base, keying).nextSummary(staging.environment().time().nowMillis());
        Proposal plain = change.summarizedBy(summary).plan(base, staging);
        // Any engine's expiry drops the branch once its newest delete may be forgotten.
        Long maxAge = Math.max(1, keying.rememberMillis());
        return new Proposal(
            plain.requirements(),
            plain.updates().stream()
                .map(
                    update ->
                        update instanceof Update.SetRef move
                            ? new Update.SetRef(
                                BRANCH, new Ref(move.ref().snapshotId(), true, null, null, maxAge))
                            : update)
                .toList());
      }

      @Override
      public void discard(Storage storage) {
        change.discard(storage);
      }
    };
  }

  private Map<String, String> nextSummary(long nowMillis) {
    NavigableMap<Long, Long> times = times();
    times.tailMap(startOfStep(nowMillis), true).clear();
    Long lastForgotten = times.floorKey(nowMillis - keying.rememberMillis());
    if (lastForgotten != null) {
      times.headMap(lastForgotten, false).clear();
    }
    times.put(nowMillis, table.lastSequenceNumber() + 1);
    return Map.of(TIMES, Joiner.on(',').withKeyValueSeparator('=').join(times), COLUMNS, columns());
  }

  private long startOfStep(long millis) {
    return millis - millis % Math.max(1, keying.rememberMillis() / STEPS);
  }

  private long reachedBy(long millis) {
    Map.Entry<Long, Long> last = times().floorEntry(millis);
    return last == null ? -1 : last.getValue();
  }

  /** Sequence numbers by time. A head that someone else made has none, which restarts the clock. */
  private NavigableMap<Long, Long> times() {
    NavigableMap<Long, Long> times = new TreeMap<>();
    Splitter.on(',')
        .omitEmptyStrings()
        .withKeyValueSeparator('=')
        .split(summary().getOrDefault(TIMES, ""))
        .forEach((time, sequence) -> times.put(Long.valueOf(time), Long.valueOf(sequence)));
    return times;
  }

  private Map<String, String> summary() {
    return head().map(Snapshot::summary).orElse(Map.of());
  }

  private String columns() {
    Field order = keying.order();
    return Lists.transform(keying.key(), Field::id) + " by " + (order == null ? null : order.id());
  }
}
