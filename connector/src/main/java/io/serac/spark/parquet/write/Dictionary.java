package io.serac.spark.parquet.write;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The distinct values of a column chunk, numbered in an open-addressing table. */
final class Dictionary {
  private static final long SPREAD = 0x9E3779B97F4A7C15L;
  private static final int SHORT_RUN = 16;

  private final ValueBuffer entries;
  private final int maxBytes;
  private final boolean isCompressed;

  /** The key of each entry. */
  private long[] keys = new long[4];

  /** An entry's id plus one, or zero. At most a quarter are taken, so most probes hit at once. */
  private int[] slots = new int[16];

  Dictionary(Leaf leaf, ParquetSettings settings) {
    this.entries = ValueBuffer.of(leaf);
    this.maxBytes = settings.dictionaryBytes();
    this.isCompressed = settings.codec() != Codec.UNCOMPRESSED;
  }

  ValueBuffer entries() {
    return entries;
  }

  int idWidth() {
    return HybridEncoder.width(Math.max(0, entries.count - 1));
  }

  long memory() {
    return entries.memory() + (long) keys.length * Long.BYTES + (long) slots.length * Integer.BYTES;
  }

  /**
   * Puts the id of each of a page's values into {@code ids}. Returns false if the page overflows
   * the dictionary, or is the first and gains nothing from it. The entries are then as they were
   * before, and no other page may follow.
   */
  boolean encode(ValueBuffer page, int[] ids) {
    int before = entries.count;
    if (lookUp(page, ids) && (before > 0 || page.count == 0 || paysOff(page, ids))) {
      return true;
    }
    entries.truncate(before);
    keys = new long[0];
    slots = new int[0];
    return false;
  }

  private boolean paysOff(ValueBuffer page, int[] ids) {
    // A sorted key repeats only in short runs, which a compressor stores better than ids do.
    if (isCompressed
        && entries.count > Math.max(1, page.count / SHORT_RUN)
        && neverRecur(ids, page.count)) {
      return false;
    }
    return entries.plainSize() + (long) page.count * idWidth() / Byte.SIZE < page.plainSize();
  }

  private static boolean neverRecur(int[] ids, int count) {
    return IntStream.range(1, count).allMatch(i -> ids[i] >= ids[i - 1]);
  }

  private boolean lookUp(ValueBuffer page, int[] ids) {
    for (int i = 0; i < page.count; i++) {
      long key = page.key(i);
      int slot = firstSlot(key);
      int id = slots[slot] - 1;
      while (id >= 0 && !(keys[id] == key && page.matches(i, entries, id))) {
        slot = (slot + 1) & (slots.length - 1);
        id = slots[slot] - 1;
      }
      if (id < 0) {
        id = entries.count;
        entries.addFrom(page, i);
        if (entries.plainSize() > maxBytes) {
          return false;
        }
        keys[id] = key;
        slots[slot] = id + 1;
        if (entries.count == keys.length) {
          grow();
        }
      }
      ids[i] = id;
    }
    return true;
  }

  private int firstSlot(long key) {
    return (int) ((((key * SPREAD) >>> 32) * slots.length) >>> 32);
  }

  private void grow() {
    keys = Arrays.copyOf(keys, 2 * keys.length);
    slots = new int[2 * slots.length];
    for (int id = 0; id < entries.count; id++) {
      int slot = firstSlot(keys[id]);
      while (slots[slot] != 0) {
        slot = (slot + 1) & (slots.length - 1);
      }
      slots[slot] = id + 1;
    }
  }
}
