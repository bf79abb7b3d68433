package io.serac.core.define;

import io.serac.core.commit.Operation;
import io.serac.core.commit.Staging;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.TableMetadata;
import java.util.List;

/** Changes to a table's definition, made in one commit on whichever version is the latest. */
public record Alteration(List<Change> changes) implements Operation {
  public static Alteration of(Change... changes) {
    return new Alteration(List.of(changes));
  }

  @Override
  public Proposal plan(TableMetadata base, Staging staging) {
    return plan(base);
  }

  Proposal plan(TableMetadata base) {
    Revision revision = new Revision(base);
    changes.forEach(change -> change.applyTo(revision));
    EvolutionRules.check(revision);
    return revision.propose();
  }
}
