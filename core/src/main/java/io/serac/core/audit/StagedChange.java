package io.serac.core.audit;

import io.serac.core.commit.FileChange;
import io.serac.core.commit.Operation;
import io.serac.core.commit.Staging;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Requirement;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Commits a change's snapshot without moving the branch that it was planned on.
 *
 * @param newBranch a branch to create at the snapshot; null to leave the snapshot without a ref
 */
public record StagedChange(FileChange change, @Nullable String newBranch) implements Operation {

  /**
   * The change itself, or if its branch does not exist yet, one that starts the branch off main.
   */
  public static Operation onBranch(FileChange change) {
    String branch = change.branch();
    if (change.seen().refs().containsKey(branch)) {
      return change;
    }
    return new StagedChange(change, branch);
  }

  @Override
  public Proposal plan(TableMetadata base, Staging staging) {
    if (newBranch != null && base.refs().containsKey(newBranch)) {
      return change.plan(base, staging);
    }
    Proposal direct = (newBranch == null ? change : change.onBranch(Ref.MAIN)).plan(base, staging);
    List<Requirement> requirements = new ArrayList<>(direct.requirements());
    List<Update> updates = new ArrayList<>();
    for (Update update : direct.updates()) {
      if (!(update instanceof Update.SetRef move)) {
        updates.add(update);
      } else if (newBranch != null) {
        requirements.add(new Requirement.RefAt(newBranch, null));
        updates.add(new Update.SetRef(newBranch, Ref.branch(move.ref().snapshotId())));
      }
    }
    return new Proposal(requirements, updates);
  }

  @Override
  public void discard(Storage storage) {
    change.discard(storage);
  }
}
