package io.serac.core.feed;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import io.serac.core.commit.Operation;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Requirement;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A named stream, and the refs that keep its snapshots from any engine's expiry: a tag where it
 * stands and, while a batch runs, a branch that keeps that batch's commits. No ref can keep commits
 * that come after it; only Serac's expiry does, when it sees the tag.
 */
public record Subscriber(String id) {
  private static final String TAG = "serac-consumer-";
  private static final String BRANCH = "serac-batch-";

  public Subscriber {
    if (id.isBlank()) {
      throw ErrorCode.INVALID_OPTION.error(
          "consumer-id is empty. Give it a name, or leave it out.");
    }
  }

  /** Moves the refs to a batch that takes these steps, or for none, to the bookmark alone. */
  public Operation hold(Bookmark start, List<Step> batch) {
    return (base, staging) -> {
      // A stream that has just begun may stand on a snapshot that it does not need, and is gone.
      Optional<Ref> tag =
          Stream.concat(
                  Stream.of(start.snapshotId()),
                  batch.stream()
                      .limit(1)
                      .flatMap(first -> Stream.of(first.beforeId(), first.after().id())))
              .filter(snapshot -> snapshot != null && base.snapshots().containsKey(snapshot))
              .findFirst()
              .map(snapshot -> new Ref(snapshot, false, null, null, null));
      Optional<Ref> branch =
          Streams.findLast(batch.stream())
              .map(last -> branchBackTo(base, tag, base.snapshot(last.after().id())));
      List<Requirement> requirements = new ArrayList<>();
      List<Update> updates = new ArrayList<>();
      ImmutableMap.of(TAG + id, tag, BRANCH + id, branch)
          .forEach(
              (name, ref) -> {
                if (!Objects.equals(base.refs().get(name), ref.orElse(null))) {
                  requirements.add(new Requirement.RefAt(name, null).asOf(base));
                  updates.add(
                      ref.isPresent()
                          ? new Update.SetRef(name, ref.get())
                          : new Update.RemoveRef(name));
                }
              });
      return new Proposal(requirements, updates);
    };
  }

  private static Ref branchBackTo(TableMetadata table, Optional<Ref> tag, Snapshot head) {
    List<Snapshot> line = table.ancestry(head).toList();
    int count = tag.map(ref -> unread(line, table.snapshot(ref.snapshotId()))).orElse(line).size();
    return new Ref(head.id(), true, Math.max(1, count), null, null);
  }

  /** Whether a ref of this name marks where a stream stands. */
  public static boolean isTag(String refName) {
    return refName.startsWith(TAG);
  }

  /** The part of a branch's line, newest first, that a stream at {@code place} has yet to read. */
  public static List<Snapshot> unread(List<Snapshot> line, Snapshot place) {
    int index = Iterables.indexOf(line, each -> each.id() == place.id());
    return index >= 0
        ? line.subList(0, index)
        : line.stream().takeWhile(each -> isOlder(place, each)).toList();
  }

  /** Format 1 has no sequence numbers. */
  static boolean isOlder(Snapshot first, Snapshot second) {
    return first.sequenceNumber() == second.sequenceNumber()
        ? first.timestampMillis() < second.timestampMillis()
        : first.sequenceNumber() < second.sequenceNumber();
  }
}
