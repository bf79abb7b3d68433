package io.serac.core.keyed;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One of the rows that have a key.
 *
 * @param order null loses to any value
 * @param row the whole row, in a form that only the engine knows, if updates are partial
 */
public record Version<R>(
    KeyHash key,
    Origin origin,
    RowAddress place,
    @Nullable Object order,
    boolean deletes,
    @Nullable Long rowId,
    @Nullable R row)
    implements Serializable {

  public enum Origin {
    STORED,
    /** An earlier delete. */
    REMEMBERED,
    /** Of the batch, whose places are in the order of its rows. */
    WRITTEN
  }
}
