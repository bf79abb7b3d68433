package io.serac.core.keyed;

import io.serac.core.error.ErrorCode;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** Key hashes, each with the number of its row, in one array. */
public final class Entries implements Serializable {
  static final int BYTES_EACH = 3 * Long.BYTES;

  private static final long serialVersionUID = 1L;
  private static final int INDEX_BITS = Long.SIZE - 1 - KeyHash.PREFIX_BITS;

  private long[] words = new long[48];
  private int size;

  public int size() {
    return size;
  }

  public KeyHash hash(int index) {
    return new KeyHash(words[3 * index], words[3 * index + 1]);
  }

  public long row(int index) {
    return words[3 * index + 2];
  }

  long prefix(int index) {
    return KeyHash.prefixOf(words[3 * index]);
  }

  public void add(KeyHash hash, long row) {
    if (size == 1 << INDEX_BITS) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "Millions of rows have the same key. Check that the primary key is the right one.");
    }
    if (3 * size == words.length) {
      words = Arrays.copyOf(words, 3 * (size + size / 2));
    }
    words[3 * size] = hash.high();
    words[3 * size + 1] = hash.low();
    words[3 * size + 2] = row;
    size++;
  }

  public void addAll(Entries others) {
    for (int i = 0; i < others.size; i++) {
      add(others.hash(i), others.row(i));
    }
  }

  /** A copy in the order of prefixes. */
  Entries sorted() {
    long[] order = new long[size];
    Arrays.setAll(order, i -> prefix(i) << INDEX_BITS | i);
    Arrays.sort(order);
    Entries sorted = new Entries();
    sorted.words = new long[Math.max(sorted.words.length, 3 * size)];
    for (long place : order) {
      int index = (int) (place & ((1 << INDEX_BITS) - 1));
      sorted.add(hash(index), row(index));
    }
    return sorted;
  }

  /** Of sorted entries, the hashes that occur more than once. */
  Set<KeyHash> repeated() {
    Set<KeyHash> seen = new HashSet<>();
    Set<KeyHash> repeated = new HashSet<>();
    for (int i = 0; i < size; i++) {
      boolean hasNeighbour =
          (i > 0 && prefix(i - 1) == prefix(i)) || (i + 1 < size && prefix(i + 1) == prefix(i));
      if (hasNeighbour && !seen.add(hash(i))) {
        repeated.add(hash(i));
      }
    }
    return repeated;
  }

  /** Of sorted entries, whether one has this hash. */
  boolean contains(KeyHash hash) {
    long wanted = KeyHash.prefixOf(hash.high());
    int first = 0;
    for (int end = size; first < end; ) {
      int middle = (first + end) >>> 1;
      if (prefix(middle) < wanted) {
        first = middle + 1;
      } else {
        end = middle;
      }
    }
    for (int i = first; i < size && prefix(i) == wanted; i++) {
      if (hash(i).equals(hash)) {
        return true;
      }
    }
    return false;
  }
}
