package io.serac.core.metadata;

import io.serac.core.error.ErrorCode;
import java.util.List;
import java.util.Optional;

/** What an operation wants committed. With no updates, there is nothing to commit. */
public record Proposal(List<Requirement> requirements, List<Update> updates) {
  public static Proposal of(Update... updates) {
    return new Proposal(List.of(), List.of(updates));
  }

  /** The version that follows {@code base}, or a conflict if a requirement does not hold there. */
  public TableMetadata applyTo(TableMetadata base, long nowMillis) {
    for (Requirement requirement : requirements) {
      Optional<String> breach = requirement.breach(base);
      if (breach.isPresent()) {
        throw ErrorCode.COMMIT_CONFLICT.error(
            "While this statement ran on the table at %s, %s. Nothing was committed; run it again.",
            base.location(), breach.get());
      }
    }
    Draft draft = new Draft(base);
    updates.forEach(update -> update.applyTo(draft));
    return draft.finish(nowMillis);
  }
}
