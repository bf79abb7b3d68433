package io.serac.core.commit;

import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;

/** A change to a table. It is planned anew, against the latest version, after each lost race. */
public interface Operation {
  /** Throws a conflict if the change no longer makes sense on {@code base}. */
  Proposal plan(TableMetadata base, Staging staging);

  /** Deletes the files that were written for this change, once it is known never to commit. */
  default void discard(Storage storage) {}

  /** This change and then another, in one commit. */
  default Operation andThen(Operation next) {
    return new Sequence(this, next);
  }
}
