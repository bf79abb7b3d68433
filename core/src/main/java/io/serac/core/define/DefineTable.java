package io.serac.core.define;

import io.serac.core.commit.Operation;
import io.serac.core.commit.Staging;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Requirement;
import io.serac.core.metadata.TableMetadata;

/**
 * Creates or replaces a table. Data files may be written for its {@link #preview} before it
 * commits, so it conflicts with whatever would change the ids there, and with nothing else.
 *
 * @param seen the table to replace, or a {@link TableMetadata#blank} one to create
 */
public record DefineTable(TableMetadata seen, TableDefinition definition) implements Operation {
  /** The table as this would leave it. Throws if the definition breaks a rule. */
  public TableMetadata preview() {
    return definition.proposeOn(seen).applyTo(seen, seen.lastUpdatedMillis());
  }

  @Override
  public Proposal plan(TableMetadata base, Staging staging) {
    // A change that was undone meets the requirements again, yet has used up an id.
    if (Requirement.sameLayout(seen).stream().anyMatch(same -> same.breach(base).isPresent())
        || base.formatVersion() != seen.formatVersion()
        || !base.schemas().equals(seen.schemas())
        || !base.specs().equals(seen.specs())
        || !base.sortOrders().equals(seen.sortOrders())) {
      throw ErrorCode.COMMIT_CONFLICT.error(
          "While this statement ran on the table at %s, its schema, partitioning, sort order or"
              + " format version was changed. Nothing was committed; run it again.",
          base.location());
    }
    return definition.proposeOn(base);
  }
}
