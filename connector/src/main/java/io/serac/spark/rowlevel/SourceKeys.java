package io.serac.spark.rowlevel;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.serac.core.filter.Condition;
import io.serac.core.filter.Filter;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import io.serac.spark.convert.SparkTypes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.util.AccumulatorV2;
import org.jspecify.annotations.Nullable;

/**
 * The join keys of a MERGE's source, noted as its rows pass by, so that the source is read once. It
 * knows each column's range and, up to a limit, a hash of each key. It may claim a key that it
 * never saw, but not deny one.
 */
public final class SourceKeys extends AccumulatorV2<List<@Nullable Object>, SourceKeys> {
  private static final long serialVersionUID = 1L;
  private static final int MAX_HASHES = 4_000_000;

  private final List<Field> columns;
  private final @Nullable Object[] lower;
  private final @Nullable Object[] upper;
  private final boolean[] sawNull;
  private long[] hashes = {};
  private int count;
  private boolean overflowed;
  private boolean sorted;

  /** Keys for these columns of the target, in this order. */
  public SourceKeys(List<Field> columns) {
    this.columns = List.copyOf(columns);
    lower = new Object[columns.size()];
    upper = new Object[columns.size()];
    sawNull = new boolean[columns.size()];
  }

  /** Whether equal values of this type are always equal in memory, and have bounds to compare. */
  public static boolean supports(Type type) {
    return type.isOrdered()
        && !type.isFloatingPoint()
        && type != Type.Simple.UUID
        && SparkTypes.isMapped(type);
  }

  public List<Field> columns() {
    return columns;
  }

  @Override
  public void add(List<@Nullable Object> key) {
    for (int i = 0; i < lower.length; i++) {
      Object value = key.get(i);
      sawNull[i] |= value == null;
      widen(i, value);
    }
    // Every task sends its hashes to the driver, so each gets a share, with room for some skew.
    TaskContext task = TaskContext.get();
    overflowed |= task != null && count >= 4L * MAX_HASHES / task.numPartitions();
    addHash(overflowed ? 0 : hash(key));
  }

  @Override
  public void merge(AccumulatorV2<List<@Nullable Object>, SourceKeys> accumulator) {
    SourceKeys other = accumulator.value();
    for (int i = 0; i < lower.length; i++) {
      sawNull[i] |= other.sawNull[i];
      widen(i, other.lower[i]);
      widen(i, other.upper[i]);
    }
    overflowed |= other.overflowed;
    for (int i = 0; i < other.count; i++) {
      addHash(other.hashes[i]);
    }
  }

  private void widen(int column, @Nullable Object value) {
    Object low = lower[column];
    Object high = upper[column];
    if (value != null && (low == null || Values.compare(value, low) < 0)) {
      lower[column] = value;
    }
    if (value != null && (high == null || Values.compare(value, high) > 0)) {
      upper[column] = value;
    }
  }

  private void addHash(long hash) {
    overflowed |= count == MAX_HASHES;
    if (overflowed) {
      count = 0;
      hashes = new long[0];
      return;
    }
    if (count == hashes.length) {
      hashes = Arrays.copyOf(hashes, Math.min(MAX_HASHES, Math.max(16, count * 2)));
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

  /** Passes at least the rows that have one of the keys. */
  Filter range() {
    List<Filter> parts = new ArrayList<>();
    for (int i = 0; i < lower.length; i++) {
      Field column = columns.get(i);
      Object low = lower[i];
      Object high = upper[i];
      Filter between =
          low == null || high == null
              ? Filter.noRows()
              : Filter.and(
                  new Filter.Predicate(column, Condition.Compare.atLeast(low)),
                  new Filter.Predicate(column, Condition.Compare.atMost(high)));
      parts.add(
          sawNull[i]
              ? Filter.or(between, new Filter.Predicate(column, Condition.isNull()))
              : between);
    }
    return Filter.and(parts);
  }

  boolean mayContain(List<@Nullable Object> key) {
    if (!sorted) {
      Arrays.sort(hashes, 0, count);
      sorted = true;
    }
    return overflowed || Arrays.binarySearch(hashes, 0, count, hash(key)) >= 0;
  }

  @Override
  public boolean isZero() {
    return count == 0 && !overflowed;
  }

  @Override
  public SourceKeys copyAndReset() {
    return new SourceKeys(columns);
  }

  @Override
  public SourceKeys copy() {
    SourceKeys copy = copyAndReset();
    copy.merge(this);
    return copy;
  }

  @Override
  public void reset() {
    Arrays.fill(lower, null);
    Arrays.fill(upper, null);
    Arrays.fill(sawNull, false);
    count = 0;
    overflowed = false;
  }

  @Override
  public SourceKeys value() {
    return this;
  }
}
