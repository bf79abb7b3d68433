package io.serac.core.maintenance;

import io.serac.core.commit.Operation;
import io.serac.core.commit.Staging;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Requirement;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Points a branch at an existing snapshot. It conflicts with any commit to the branch meanwhile,
 * which it would otherwise hide without the user having seen it.
 *
 * @param fromId null if the branch does not exist yet
 */
public record BranchMove(String branch, @Nullable Long fromId, long toId) implements Operation {

  /** Moves main to any snapshot. */
  public static BranchMove setCurrent(TableMetadata table, Snapshot target) {
    return of(table, Ref.MAIN, target);
  }

  /** Moves main back to one of its ancestors. */
  public static BranchMove rollBack(TableMetadata table, Snapshot target) {
    if (ancestorsOfMain(table).noneMatch(target::equals)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Snapshot %d is not an ancestor of the current one. Use set_current_snapshot to go there.",
          target.id());
    }
    return setCurrent(table, target);
  }

  /** Moves main back to its latest ancestor that is older than the given time. */
  public static BranchMove rollBack(TableMetadata table, Instant time) {
    return ancestorsOfMain(table)
        .filter(snapshot -> snapshot.timestampMillis() < time.toEpochMilli())
        .findFirst()
        .map(target -> setCurrent(table, target))
        .orElseThrow(
            () ->
                ErrorCode.SNAPSHOT_NOT_FOUND.error(
                    "The current snapshot has no ancestor older than %s. See the table's history.",
                    time));
  }

  /** Moves a branch forward to a descendant of its head, or creates it there. */
  public static BranchMove fastForward(TableMetadata table, String branch, Snapshot target) {
    BranchMove move = of(table, branch, target);
    if (move.fromId != null && table.snapshotsAfter(move.fromId, target).isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Cannot fast-forward %s: its head is not an ancestor of snapshot %d.",
          branch, target.id());
    }
    return move;
  }

  private static BranchMove of(TableMetadata table, String branch, Snapshot target) {
    return new BranchMove(branch, table.head(branch).map(Snapshot::id).orElse(null), target.id());
  }

  private static Stream<Snapshot> ancestorsOfMain(TableMetadata table) {
    return table.currentSnapshot().stream().flatMap(table::ancestry);
  }

  @Override
  public Proposal plan(TableMetadata base, Staging staging) {
    Ref ref = base.refs().getOrDefault(branch, Ref.branch(toId));
    if (!ref.isBranch()) {
      throw ErrorCode.READ_ONLY.error("%s is a tag, which cannot be moved. Name a branch.", branch);
    }
    return new Proposal(
        List.of(new Requirement.RefAt(branch, fromId)),
        List.of(new Update.SetRef(branch, ref.movedTo(base.snapshot(toId).id()))));
  }
}
