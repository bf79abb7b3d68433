package io.serac.spark.rowlevel;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.serac.core.type.Values;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A hash of each key, until they become too many. From then on, any key may be among them. */
final class KeyHashes implements Serializable {
  static final int MAX_COUNT = 4_000_000;

  private static final long serialVersionUID = 1L;

  private long[] hashes = {};
  private int count;
  private boolean overflowed;
  private boolean sorted;

  /** Overflows if {@code limit} keys are here already. */
  void add(List<@Nullable Object> key, long limit) {
    overflowed |= count >= limit;
    append(overflowed ? 0 : hash(key));
  }

  void addAll(KeyHashes other) {
    overflowed |= other.overflowed;
    for (int i = 0; i < other.count; i++) {
      append(other.hashes[i]);
    }
  }

  private void append(long hash) {
    overflowed |= count == MAX_COUNT;
    if (overflowed) {
      count = 0;
      hashes = new long[0];
      return;
    }
    if (count == hashes.length) {
      hashes = Arrays.copyOf(hashes, Math.min(MAX_COUNT, Math.max(16, count * 2)));
    }
    hashes[count++] = hash;
    sorted = false;
  }

  private static long hash(List<@Nullable Object> key) {
    Hasher hasher = Hashing.farmHashFingerprint64().newHasher();
    for (Object value : key) {
      byte[] bytes = value == null ? new byte[0] : Values.encode(value).array();
      hasher.putBytes(bytes).putInt(value == null ? -1 : bytes.length);
    }
    return hasher.hash().asLong();
  }

  boolean isEmpty() {
    return count == 0 && !overflowed;
  }

  boolean hasOverflowed() {
    return overflowed;
  }

  boolean mayContain(List<@Nullable Object> key) {
    return overflowed || has(hash(key));
  }

  /** False if that is not known. */
  boolean containsAll(KeyHashes other) {
    return !other.overflowed && Arrays.stream(other.hashes, 0, other.count).allMatch(this::has);
  }

  private boolean has(long hash) {
    if (!sorted) {
      Arrays.sort(hashes, 0, count);
      sorted = true;
    }
    return Arrays.binarySearch(hashes, 0, count, hash) >= 0;
  }
}
