package io.serac.core.catalog;

import io.serac.core.metadata.TableMetadata;
import java.util.function.Supplier;

/** How one attempt to commit ended. */
public sealed interface CommitOutcome {
  record Committed(TableMetadata metadata) implements CommitOutcome {}

  /** Another commit came first. Ours is not there, and may be planned again. */
  record LostRace() implements CommitOutcome {}

  /** Ours is not there, and trying again would not help. */
  record Rejected(RuntimeException error) implements CommitOutcome {}

  /**
   * Ours may be there, or may still arrive.
   *
   * @param lookAgain tries to settle it, and is safe to repeat
   */
  record Unknown(RuntimeException cause, Supplier<CommitOutcome> lookAgain)
      implements CommitOutcome {}
}
