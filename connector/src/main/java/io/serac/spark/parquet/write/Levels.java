package io.serac.spark.parquet.write;

import java.util.Arrays;

/**
 * The repetition or definition levels of a page. Only those that differ from the usual level are
 * set, so a flat column without nulls costs nothing for each row.
 */
final class Levels {
  private final int max;
  private final int usual;
  private int[] levels = {};
  private int size;

  Levels(int max, int usual) {
    this.max = max;
    this.usual = usual;
  }

  /** Sets the level of an entry that comes after all those set so far. */
  void set(int entry, int level) {
    fillTo(entry + 1);
    levels[entry] = level;
  }

  private void fillTo(int count) {
    if (count > levels.length) {
      levels = Arrays.copyOf(levels, Math.max(count, 2 * levels.length));
    }
    while (size < count) {
      levels[size++] = usual;
    }
  }

  long memory() {
    return (long) Integer.BYTES * size;
  }

  /** Encodes the levels of {@code count} entries, and forgets them. */
  void drainTo(ByteSink out, int count, boolean withLength) {
    if (max == 0) {
      return;
    }
    int start = out.size();
    if (withLength) {
      out.writeInt(0);
    }
    if (size == 0) {
      HybridEncoder.repeat(usual, count, HybridEncoder.width(max), out);
    } else {
      fillTo(count);
      HybridEncoder.encode(levels, count, HybridEncoder.width(max), out);
    }
    if (withLength) {
      ByteSink.putInt(out.array(), start, out.size() - start - Integer.BYTES);
    }
    size = 0;
  }
}
