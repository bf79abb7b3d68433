package io.serac.core.filter;

import io.serac.core.type.Bytes;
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

  /** A range whose bounds are as a manifest stores them. */
  public static ValueRange stored(
      Type type,
      @Nullable Bytes lower,
      @Nullable Bytes upper,
      boolean mayHaveOrdinary,
      boolean mayHaveNull,
      boolean mayHaveNaN) {
    // Writers disagree on the order of UUIDs, so their bounds prove nothing.
    Type known = type == Type.Simple.UUID ? Type.Simple.UNKNOWN : type;
    return new ValueRange(
        Values.decode(known, lower),
        Values.decode(known, upper),
        mayHaveOrdinary,
        mayHaveNull,
        mayHaveNaN);
  }

  public static ValueRange unknown(Type type) {
    return new ValueRange(null, null, true, true, type.isFloatingPoint());
  }

  /** Every row holds this value. */
  public static ValueRange only(@Nullable Object value) {
    boolean isNaN = Values.isNaN(value);
    return new ValueRange(value, value, value != null && !isNaN, value == null, isNaN);
  }

  /** Whether one of the rows may hold this value. */
  public boolean admits(@Nullable Object value) {
    if (value == null) {
      return mayHaveNull;
    } else if (Values.isNaN(value)) {
      return mayHaveNaN;
    }
    return mayHaveOrdinary
        && (lower == null || Values.compare(lower, value) <= 0)
        && (upper == null || Values.compare(value, upper) <= 0);
  }
}
