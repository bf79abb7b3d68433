package io.serac.spark.parquet.write;

import io.serac.core.metadata.BoundTruncation;
import io.serac.core.type.Bytes;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import io.serac.spark.stored.WrittenField;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * The statistics of a column chunk, and its column index. A chunk with a NaN gets no bounds:
 * Parquet's would leave it out, and Spark, to which NaN is the largest value, would skip its rows.
 */
final class ChunkStatistics {
  private static final int MAX_INDEX_LENGTH = 64;
  private static final int MAX_FOOTER_LENGTH = 1024;

  private record Range(Object min, Object max) {}

  private final Type type;
  private final boolean isFixedLength;
  private final ColumnIndex index = new ColumnIndex();
  private boolean isIndexed = true;
  private boolean ascends = true;
  private boolean descends = true;
  private @Nullable Range previous;
  private Extremes extremes = Extremes.NONE;
  private long nullCount;

  ChunkStatistics(Type type, boolean isFixedLength) {
    this.type = type;
    this.isFixedLength = isFixedLength;
  }

  void addPage(Extremes page, int values, int nulls) {
    extremes = extremes.merge(page);
    nullCount += nulls;
    Range range = range(page, MAX_INDEX_LENGTH);
    isIndexed &= type.isOrdered() && (range != null || values == 0);
    index.addToNull_pages(values == 0);
    index.addToNull_counts(nulls);
    index.addToMin_values(ByteBuffer.wrap(range == null ? new byte[0] : plain(range.min())));
    index.addToMax_values(ByteBuffer.wrap(range == null ? new byte[0] : plain(range.max())));
    if (range != null) {
      if (previous != null) {
        int mins = Values.compareAsBounds(previous.min(), range.min());
        int maxes = Values.compareAsBounds(previous.max(), range.max());
        ascends &= mins <= 0 && maxes <= 0;
        descends &= mins >= 0 && maxes >= 0;
      }
      previous = range;
    }
  }

  /** Null if some page has values but no bounds, which an index cannot express. */
  @Nullable ColumnIndex columnIndex() {
    BoundaryOrder notAscending = descends ? BoundaryOrder.DESCENDING : BoundaryOrder.UNORDERED;
    return isIndexed
        ? index.setBoundary_order(ascends ? BoundaryOrder.ASCENDING : notAscending)
        : null;
  }

  Statistics forFooter() {
    Statistics statistics = new Statistics().setNull_count(nullCount);
    Range range = range(extremes, MAX_FOOTER_LENGTH);
    if (range != null) {
      statistics
          .setMin_value(plain(range.min()))
          .setMax_value(plain(range.max()))
          .setIs_min_value_exact(range.min().equals(extremes.min()))
          .setIs_max_value_exact(range.max().equals(extremes.max()));
    }
    return statistics;
  }

  private @Nullable Range range(Extremes found, int maxLength) {
    Object min = found.min();
    Object max = found.max();
    if (min == null || max == null || found.nanCount() > 0) {
      return null;
    }
    if (min instanceof Bytes lowest && max instanceof Bytes highest) {
      if (isFixedLength) {
        return lowest.length() <= maxLength ? new Range(min, max) : null;
      }
      BoundTruncation truncation = BoundTruncation.of(type);
      Bytes upper = truncation.upper(highest, maxLength);
      return upper == null ? null : new Range(truncation.lower(lowest, maxLength), upper);
    }
    // Parquet wants a bound of zero to cover both zeros.
    if (min instanceof Double lowest && max instanceof Double highest) {
      return new Range(lowest == 0 ? -0.0 : lowest, highest == 0 ? 0.0 : highest);
    }
    if (min instanceof Float lowest && max instanceof Float highest) {
      return new Range(lowest == 0 ? -0.0f : lowest, highest == 0 ? 0.0f : highest);
    }
    return new Range(min, max);
  }

  private byte[] plain(Object value) {
    if (value instanceof BigInteger unscaled) {
      return WrittenField.padded(unscaled, new byte[((Type.Decimal) type).byteWidth()]);
    }
    return Values.encode(value).array();
  }
}
