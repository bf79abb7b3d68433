package io.serac.core.toy;

import java.util.List;

/**
 * A change to a set of rows.
 *
 * @param removed rows that must be there, and go
 * @param undecided rows that may go or stay
 */
public record RowDelta(List<ToyRow> removed, List<ToyRow> added, List<ToyRow> undecided) {
  RowDelta(List<ToyRow> removed, List<ToyRow> added) {
    this(removed, added, List.of());
  }

  boolean isEmpty() {
    return removed.isEmpty() && added.isEmpty();
  }
}
