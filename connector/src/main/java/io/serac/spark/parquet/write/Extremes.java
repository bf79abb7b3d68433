package io.serac.spark.parquet.write;

import io.serac.core.type.Values;
import org.jspecify.annotations.Nullable;

/**
 * The smallest and the largest of some values, NaN aside. They are of the physical type: a decimal
 * is its unscaled {@link Integer}, {@link Long} or {@code BigInteger}.
 */
record Extremes(@Nullable Object min, @Nullable Object max, long nanCount) {
  static final Extremes NONE = new Extremes(null, null, 0);

  Extremes merge(Extremes other) {
    return new Extremes(
        further(min, other.min, -1), further(max, other.max, 1), nanCount + other.nanCount);
  }

  private static @Nullable Object further(@Nullable Object one, @Nullable Object other, int sign) {
    if (one == null || other == null) {
      return one == null ? other : one;
    }
    return Integer.signum(Values.compareAsBounds(other, one)) == sign ? other : one;
  }
}
