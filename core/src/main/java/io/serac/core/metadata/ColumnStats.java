package io.serac.core.metadata;

import static java.util.Objects.requireNonNullElse;

import io.serac.core.filter.ValueRange;
import io.serac.core.type.Bytes;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What a manifest records about one field of one file. Null means "not recorded".
 *
 * @param valueCount counts nulls and NaNs too
 * @param lower in the form of {@link Values#encode}; may be cut short, and leaves NaN out
 */
public record ColumnStats(
    @Nullable Long sizeInBytes,
    @Nullable Long valueCount,
    @Nullable Long nullCount,
    @Nullable Long nanCount,
    @Nullable Bytes lower,
    @Nullable Bytes upper)
    implements Serializable {

  /** What a field that is not repeated may hold, in a file of {@code rowCount} rows. */
  public ValueRange range(Type type, long rowCount) {
    // Some writers count no value at all, rather than a null, under a null struct.
    boolean mayHaveNull =
        nullCount == null || nullCount > 0 || (valueCount != null && valueCount < rowCount);
    long nulls = requireNonNullElse(nullCount, 0L);
    boolean onlyNulls = valueCount != null && nulls == valueCount;
    boolean mayHaveNaN = type.isFloatingPoint() && !onlyNulls && (nanCount == null || nanCount > 0);
    boolean mayHaveOrdinary =
        valueCount == null || nulls + requireNonNullElse(nanCount, 0L) != valueCount;
    return ValueRange.stored(type, lower, upper, mayHaveOrdinary, mayHaveNull, mayHaveNaN);
  }
}
