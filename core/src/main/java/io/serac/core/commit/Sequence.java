package io.serac.core.commit;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Requirement;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;
import java.util.ArrayList;
import java.util.List;

/** Two operations in one commit. */
record Sequence(Operation first, Operation second) implements Operation {
  @Override
  public Proposal plan(TableMetadata base, Staging staging) {
    Proposal start = first.plan(base, staging);
    TableMetadata between = start.applyTo(base, staging.environment().time().nowMillis());
    Proposal end = second.plan(between, staging);
    // What the second requires of the table in between, the first provides if the base stays.
    List<Requirement> requirements = new ArrayList<>(start.requirements());
    end.requirements().forEach(requirement -> requirements.add(requirement.asOf(base)));
    return new Proposal(
        requirements, ImmutableList.copyOf(Iterables.concat(start.updates(), end.updates())));
  }

  @Override
  public void discard(Storage storage) {
    first.discard(storage);
    second.discard(storage);
  }
}
