package io.serac.core.keyed;

import com.google.common.math.LongMath;
import java.io.Serializable;
import java.math.RoundingMode;

/** What stands for a key. The index is sorted and divided by its first 40 bits, the prefix. */
public record KeyHash(long high, long low) implements Serializable {
  static final int PREFIX_BITS = 40;
  static final long LAST_PREFIX = (1L << PREFIX_BITS) - 1;

  static long prefixOf(long high) {
    return high >>> (Long.SIZE - PREFIX_BITS);
  }

  /** Which of so many equal ranges of prefixes holds this. */
  public int shard(int shards) {
    return (int) ((prefixOf(high) * shards) >>> PREFIX_BITS);
  }

  static long firstPrefixOf(int shard, int shards) {
    return LongMath.divide((long) shard << PREFIX_BITS, shards, RoundingMode.CEILING);
  }
}
