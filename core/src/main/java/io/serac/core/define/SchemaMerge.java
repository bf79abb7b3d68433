package io.serac.core.define;

import io.serac.core.commit.Operation;
import io.serac.core.commit.Staging;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;

/**
 * The columns that a write brings with it. The write stores its rows under the ids of the {@link
 * #preview}, and commits after this, in the same commit.
 */
public record SchemaMerge(TableMetadata seen, Alteration union) implements Operation {

  public static SchemaMerge of(TableMetadata seen, Type.Struct incoming, boolean caseSensitive) {
    return new SchemaMerge(seen, SchemaChanges.unionWith(incoming, caseSensitive));
  }

  public TableMetadata preview() {
    return union.plan(seen).applyTo(seen, seen.lastUpdatedMillis());
  }

  /** Succeeds beside a writer that added the same columns, since those then have the same ids. */
  @Override
  public Proposal plan(TableMetadata base, Staging staging) {
    Proposal proposal = union.plan(base);
    Schema written = preview().schema();
    Schema merged = proposal.applyTo(base, base.lastUpdatedMillis()).schema();
    for (Field field : written.allFields()) {
      String name = written.nameOf(field.id());
      if (merged.find(field.id()).isEmpty() || !merged.nameOf(field.id()).equals(name)) {
        throw ErrorCode.COMMIT_CONFLICT.error(
            "Another commit changed the columns of the table at %s while this write added to them."
                + " Nothing was committed; run the statement again.",
            base.location());
      }
    }
    return proposal;
  }
}
