package io.serac.core.keyed;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The hash prefixes that a read of the index is after. */
interface Prefixes {
  /** Whether one lies between these two, both included. */
  boolean anyBetween(long first, long last);

  static Prefixes ofShard(int shard, int shards) {
    long start = KeyHash.firstPrefixOf(shard, shards);
    long end = KeyHash.firstPrefixOf(shard + 1, shards);
    return (first, last) -> first < end && last >= start;
  }

  static Prefixes of(Entries entries) {
    long[] sorted =
        IntStream.range(0, entries.size()).mapToLong(entries::prefix).sorted().toArray();
    return (first, last) -> {
      int found = Arrays.binarySearch(sorted, first);
      return found >= 0 || (~found < sorted.length && sorted[~found] <= last);
    };
  }
}
