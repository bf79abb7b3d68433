package io.serac.core.filter;

import io.serac.core.type.Type;
import io.serac.core.type.Values;
import org.jspecify.annotations.Nullable;

/**
 * What a column may hold in some group of rows. Anything not known must be stated as possible.
 *
 * @param lower at most every ordinary value, or null if unknown
 * @param upper at least every ordinary value, or null if unknown
 * @param mayHaveOrdinary whether there may be a value that is neither null nor NaN
 */
public record ValueRange(
    @Nullable Object lower,
    @Nullable Object upper,
    boolean mayHaveOrdinary,
    boolean mayHaveNull,
    boolean mayHaveNaN) {

  public ValueRange {
    // Old writers let NaN into bounds, after which neither bound can be trusted.
    if (Values.isNaN(lower) || Values.isNaN(upper)) {
      lower = null;
      upper = null;
    }
  }

  public static ValueRange unknown(Type type) {
    return new ValueRange(null, null, true, true, type.isFloatingPoint());
  }

  /** Every row holds this value. */
  public static ValueRange only(@Nullable Object value) {
    boolean isNaN = Values.isNaN(value);
    return new ValueRange(value, value, value != null && !isNaN, value == null, isNaN);
  }
}
