package io.serac.core.scan;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** Packs items into bins of a target weight, mostly in their given order. */
public final class Bins {
  private Bins() {}

  private static final class Bin<T> {
    final List<T> items = new ArrayList<>();
    long weight;
  }

  /**
   * Puts each item in the first of the last {@code lookback} bins that has room, else in a new one.
   * An item heavier than the target gets a bin to itself.
   */
  public static <T> List<List<T>> pack(
      List<T> items, ToLongFunction<T> weigher, long target, int lookback) {
    List<Bin<T>> bins = new ArrayList<>();
    for (T item : items) {
      long weight = weigher.applyAsLong(item);
      int index = Math.max(0, bins.size() - lookback);
      while (index < bins.size() && bins.get(index).weight > target - weight) {
        index++;
      }
      if (index == bins.size()) {
        bins.add(new Bin<>());
      }
      bins.get(index).items.add(item);
      bins.get(index).weight += weight;
    }
    return bins.stream().map(bin -> List.copyOf(bin.items)).toList();
  }
}
