package io.serac.core.commit;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Requirement;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;
import java.util.ArrayList;
import java.util.List;

/** A change to a table. It is planned anew, against the latest version, after each lost race. */
public interface Operation {
  /** Throws a conflict if the change no longer makes sense on {@code base}. */
  Proposal plan(TableMetadata base, Staging staging);

  /** Deletes the files that were written for this change, once it is known never to commit. */
  default void discard(Storage storage) {}

  /** This change and then another, in one commit. */
  default Operation andThen(Operation next) {
    return (base, staging) -> {
      Proposal first = plan(base, staging);
      TableMetadata between = first.applyTo(base, staging.environment().time().nowMillis());
      Proposal second = next.plan(between, staging);
      // What the second requires of the table in between, the first provides if the base stays.
      List<Requirement> requirements = new ArrayList<>(first.requirements());
      for (Requirement requirement : second.requirements()) {
        requirements.add(requirement.asOf(base));
      }
      return new Proposal(
          requirements, ImmutableList.copyOf(Iterables.concat(first.updates(), second.updates())));
    };
  }
}
