package io.serac.spark.rowlevel;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.serac.core.filter.Condition;
import io.serac.core.filter.Filter;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import io.serac.spark.convert.SparkTypes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.util.AccumulatorV2;
import org.jspecify.annotations.Nullable;

/**
 * The join keys of a MERGE's source, noted as its rows pass by. It is an accumulator, which knows
 * each column's range and, up to limits, a hash of each key and each column's values. It may claim
 * a key that it never saw, but not deny one.
 */
public final class SourceKeys extends AccumulatorV2<List<@Nullable Object>, SourceKeys> {
  private static final long serialVersionUID = 1L;
  private static final int MAX_HASHES = 4_000_000;

  private static final int MAX_VALUES = 1_000_000;
  private static final long MAX_VALUE_BYTES = 64 << 20;

  private final List<Field> columns;
  private final boolean keepsValues;
  private final boolean keepsTuples;

  /** Each column's distinct values; null if they are not kept, or have become too many. */
  private final List<@Nullable Set<Object>> values = new ArrayList<>();

  private long valueBytes;

  /** Whole keys, for a record index on several columns; null as above. */
  private @Nullable Set<List<@Nullable Object>> tuples;

  private final @Nullable Object[] lower;
  private final @Nullable Object[] upper;
  private final boolean[] sawNull;
  private long[] hashes = {};
  private int count;
  private boolean overflowed;
  private boolean sorted;

  /** Keys for these columns of the target, in this order. */
  public SourceKeys(List<Field> columns) {
    this(columns, false, false);
  }

  /** Keys that can give a {@link #filter} of single values, and perhaps {@link #tuples}. */
  public static SourceKeys withValues(List<Field> columns, boolean keepsTuples) {
    return new SourceKeys(columns, true, keepsTuples);
  }

  private SourceKeys(List<Field> columns, boolean keepsValues, boolean keepsTuples) {
    this.keepsValues = keepsValues;
    this.keepsTuples = keepsTuples;
    tuples = keepsTuples ? new HashSet<>() : null;
    columns.forEach(column -> values.add(keepsValues ? new HashSet<>() : null));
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
      keep(i, value);
    }
    if (tuples != null) {
      keepTuples(Set.of(key));
    }
    overflowed |= count >= shareOf(MAX_HASHES);
    addHash(overflowed ? 0 : hash(key));
  }

  @Override
  public void merge(AccumulatorV2<List<@Nullable Object>, SourceKeys> accumulator) {
    SourceKeys other = accumulator.value();
    for (int i = 0; i < lower.length; i++) {
      sawNull[i] |= other.sawNull[i];
      widen(i, other.lower[i]);
      widen(i, other.upper[i]);
      Set<Object> theirs = other.values.get(i);
      if (theirs == null) {
        values.set(i, null);
      }
      for (Object value : requireNonNullElse(theirs, Set.of())) {
        keep(i, value);
      }
    }
    keepTuples(other.tuples);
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

  /** Every task sends what it saw to the driver, so each gets a share, with room for some skew. */
  private static long shareOf(int limit) {
    TaskContext task = TaskContext.get();
    return task == null ? limit : 4L * limit / task.numPartitions();
  }

  private void keep(int column, @Nullable Object value) {
    Set<Object> kept = values.get(column);
    if (kept != null && value != null && kept.add(value)) {
      valueBytes += value instanceof Bytes bytes ? bytes.length() : Long.BYTES;
      if (kept.size() > Math.min(MAX_VALUES, shareOf(MAX_VALUES)) || valueBytes > MAX_VALUE_BYTES) {
        values.set(column, null);
      }
    }
  }

  private void keepTuples(@Nullable Set<List<@Nullable Object>> more) {
    if (tuples != null && more != null) {
      tuples.addAll(more);
    }
    if (more == null
        || values.contains(null)
        || (tuples != null && tuples.size() > Math.min(MAX_VALUES, shareOf(MAX_VALUES)))) {
      tuples = null;
    }
  }

  /** The values of some of the columns in each key, if they are known. */
  Optional<Collection<List<Object>>> tuples(List<Field> wanted) {
    if (tuples == null || overflowed || !columns.containsAll(wanted)) {
      return Optional.empty();
    }
    return Optional.of(
        tuples.stream()
            .map(
                key ->
                    wanted.stream()
                        .flatMap(column -> Stream.ofNullable(key.get(columns.indexOf(column))))
                        .toList())
            .filter(key -> key.size() == wanted.size())
            .toList());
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
      parts.add(orNull(i, between));
    }
    return Filter.and(parts);
  }

  /** The same as {@link #range}, or narrower where a column's values are known. */
  Filter filter() {
    List<Filter> parts = Lists.newArrayList(range());
    for (int i = 0; i < lower.length && !overflowed; i++) {
      Set<Object> kept = values.get(i);
      if (kept != null && !kept.isEmpty()) {
        parts.add(orNull(i, new Filter.Predicate(columns.get(i), Condition.in(kept))));
      }
    }
    return Filter.and(parts);
  }

  private Filter orNull(int column, Filter others) {
    return sawNull[column]
        ? Filter.or(others, new Filter.Predicate(columns.get(column), Condition.isNull()))
        : others;
  }

  /** Whether {@link #filter} is known to pass every key of {@code others}. */
  boolean covers(SourceKeys others) {
    if (!overflowed) {
      return !others.overflowed
          && Arrays.stream(others.hashes, 0, others.count).allMatch(this::hasHash);
    }
    SourceKeys both = copy();
    both.merge(others);
    return both.range().equals(range());
  }

  boolean mayContain(List<@Nullable Object> key) {
    return overflowed || hasHash(hash(key));
  }

  private boolean hasHash(long hash) {
    if (!sorted) {
      Arrays.sort(hashes, 0, count);
      sorted = true;
    }
    return Arrays.binarySearch(hashes, 0, count, hash) >= 0;
  }

  /** A heartbeat would serialize the keys from another thread, while the task adds to them. */
  @Override
  public boolean excludeFromHeartbeat() {
    return true;
  }

  @Override
  public boolean isZero() {
    return count == 0 && !overflowed;
  }

  @Override
  public SourceKeys copyAndReset() {
    return new SourceKeys(columns, keepsValues, keepsTuples);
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
    values.replaceAll(kept -> keepsValues ? new HashSet<>() : null);
    tuples = keepsTuples ? new HashSet<>() : null;
    valueBytes = 0;
    count = 0;
    overflowed = false;
  }

  @Override
  public SourceKeys value() {
    return this;
  }
}
