package io.serac.core.maintenance;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import io.serac.core.error.ErrorCode;
import io.serac.core.feed.Subscriber;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * The spec's retention policy. A ref's own settings come first, then these, then the table's.
 *
 * @param named snapshots to expire at any age, beside those that the policy expires
 */
public record Retention(
    Optional<Instant> olderThan, Optional<Integer> retainLast, Set<Long> named) {
  public Retention {
    if (retainLast.orElse(1) < 1) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "retain_last is %d, but must be at least 1.", retainLast.orElseThrow());
    }
  }

  /** What goes from a table. */
  record Verdict(Set<String> refs, Set<Long> snapshotIds) {}

  /** The snapshots that an expiry would remove now. */
  public Set<Long> expired(TableMetadata table, long nowMillis) {
    return judge(table, nowMillis).snapshotIds();
  }

  Verdict judge(TableMetadata table, long nowMillis) {
    Map<String, String> properties = table.properties();
    long cutoff =
        olderThan
            .map(Instant::toEpochMilli)
            .orElseGet(() -> nowMillis - CleanupProperties.MAX_SNAPSHOT_AGE.from(properties));
    int least = retainLast.orElseGet(() -> CleanupProperties.MIN_SNAPSHOTS.from(properties));

    Set<String> agedRefs = new TreeSet<>();
    Set<Long> kept = new HashSet<>();
    Set<Long> onRefs = new HashSet<>();
    for (Map.Entry<String, Ref> entry : table.refs().entrySet()) {
      Ref ref = entry.getValue();
      Snapshot head = table.snapshot(ref.snapshotId());
      if (!entry.getKey().equals(Ref.MAIN)
          && nowMillis - head.timestampMillis() > maxAgeOf(ref, properties)) {
        agedRefs.add(entry.getKey());
        continue;
      } else if (named.contains(head.id())) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "Cannot expire snapshot %d: %s points at it. Move or drop that ref first.",
            head.id(), entry.getKey());
      }
      List<Snapshot> line = ref.isBranch() ? table.ancestry(head).toList() : List.of(head);
      line.forEach(snapshot -> onRefs.add(snapshot.id()));
      Long maxAge = ref.maxSnapshotAgeMillis();
      long since = maxAge == null ? cutoff : nowMillis - maxAge;
      int count = Math.max(1, requireNonNullElse(ref.minSnapshotsToKeep(), least));
      for (int i = 0;
          i < line.size() && (i < count || line.get(i).timestampMillis() >= since);
          i++) {
        kept.add(line.get(i).id());
      }
    }

    kept.addAll(unreadByStreams(table, agedRefs));
    Set<Long> expired = new LinkedHashSet<>();
    for (Snapshot snapshot : table.snapshots().values()) {
      // One on no ref was staged or rolled back, and may still be published while it is young.
      boolean isPending = !onRefs.contains(snapshot.id()) && snapshot.timestampMillis() >= cutoff;
      if (named.contains(snapshot.id()) || !(isPending || kept.contains(snapshot.id()))) {
        expired.add(snapshot.id());
      }
    }
    return new Verdict(agedRefs, expired);
  }

  /** A tag does not say which branch its stream follows, so it holds every branch. */
  private static Set<Long> unreadByStreams(TableMetadata table, Set<String> agedRefs) {
    Map<String, Ref> refs = Maps.filterKeys(table.refs(), name -> !agedRefs.contains(name));
    Set<Long> unread = new HashSet<>();
    for (Ref tag : Maps.filterKeys(refs, Subscriber::isTag).values()) {
      for (Ref branch : Maps.filterValues(refs, Ref::isBranch).values()) {
        List<Snapshot> line = table.ancestry(table.snapshot(branch.snapshotId())).toList();
        Subscriber.unread(line, table.snapshot(tag.snapshotId()))
            .forEach(each -> unread.add(each.id()));
      }
    }
    return unread;
  }

  private static long maxAgeOf(Ref ref, Map<String, String> properties) {
    return Optional.ofNullable(ref.maxRefAgeMillis())
        .or(() -> CleanupProperties.MAX_REF_AGE.find(properties))
        .orElse(Long.MAX_VALUE);
  }
}
