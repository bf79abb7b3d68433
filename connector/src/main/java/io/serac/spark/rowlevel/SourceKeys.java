package io.serac.spark.rowlevel;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import io.serac.core.filter.Condition;
import io.serac.core.filter.Filter;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.spark.convert.SparkTypes;
import java.util.ArrayList;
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

  private List<KeyRange> ranges;
  private KeyHashes hashes = new KeyHashes();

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
    ranges = columns.stream().map(KeyRange::new).toList();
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
    for (int i = 0; i < ranges.size(); i++) {
      ranges.get(i).add(key.get(i));
      keep(i, key.get(i));
    }
    if (tuples != null) {
      keepTuples(Set.of(key));
    }
    hashes.add(key, shareOf(KeyHashes.MAX_COUNT));
  }

  @Override
  public void merge(AccumulatorV2<List<@Nullable Object>, SourceKeys> accumulator) {
    SourceKeys other = accumulator.value();
    for (int i = 0; i < ranges.size(); i++) {
      ranges.get(i).addAll(other.ranges.get(i));
      Set<Object> theirs = other.values.get(i);
      if (theirs == null) {
        values.set(i, null);
      }
      for (Object value : requireNonNullElse(theirs, Set.of())) {
        keep(i, value);
      }
    }
    keepTuples(other.tuples);
    hashes.addAll(other.hashes);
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
    if (tuples == null || hashes.hasOverflowed() || !columns.containsAll(wanted)) {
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

  /** Passes at least the rows that have one of the keys. */
  Filter range() {
    return Filter.and(ranges.stream().map(KeyRange::filter).toList());
  }

  /** The same as {@link #range}, or narrower where a column's values are known. */
  Filter filter() {
    List<Filter> parts = Lists.newArrayList(range());
    for (int i = 0; i < ranges.size() && !hashes.hasOverflowed(); i++) {
      Set<Object> kept = values.get(i);
      if (kept != null && !kept.isEmpty()) {
        parts.add(ranges.get(i).orNull(new Filter.Predicate(columns.get(i), Condition.in(kept))));
      }
    }
    return Filter.and(parts);
  }

  /** Whether {@link #filter} is known to pass every key of {@code others}. */
  boolean covers(SourceKeys others) {
    if (!hashes.hasOverflowed()) {
      return hashes.containsAll(others.hashes);
    }
    SourceKeys both = copy();
    both.merge(others);
    return both.range().equals(range());
  }

  boolean mayContain(List<@Nullable Object> key) {
    return hashes.mayContain(key);
  }

  /** A heartbeat would serialize the keys from another thread, while the task adds to them. */
  @Override
  public boolean excludeFromHeartbeat() {
    return true;
  }

  @Override
  public boolean isZero() {
    return hashes.isEmpty();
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
    ranges = columns.stream().map(KeyRange::new).toList();
    hashes = new KeyHashes();
    values.replaceAll(kept -> keepsValues ? new HashSet<>() : null);
    tuples = keepsTuples ? new HashSet<>() : null;
    valueBytes = 0;
  }

  @Override
  public SourceKeys value() {
    return this;
  }
}
