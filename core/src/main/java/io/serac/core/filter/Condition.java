package io.serac.core.filter;

import static java.util.stream.Collectors.joining;

import io.serac.core.type.Bytes;
import io.serac.core.type.Values;
import java.io.Serializable;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A test of one column's value, with Spark's semantics. Only {@code IS NULL} passes a null. */
public sealed interface Condition extends Serializable {
  boolean test(@Nullable Object value);

  /** SQL's NOT: it passes the values, null aside, that this one fails. */
  Condition negate();

  /** Whether some ordinary value within the bounds, where null is unbounded, might pass. */
  boolean possibleBetween(@Nullable Object lower, @Nullable Object upper);

  <R> R fold(Cases<R> cases);

  default Match match(ValueRange range) {
    boolean nullPasses = test(null);
    boolean nanPasses = range.mayHaveNaN() && test(Double.NaN);
    boolean somePass =
        (range.mayHaveNull() && nullPasses)
            || nanPasses
            || (range.mayHaveOrdinary() && possibleBetween(range.lower(), range.upper()));
    if (!somePass) {
      return Match.NONE;
    }
    boolean someFail =
        (range.mayHaveNull() && !nullPasses)
            || (range.mayHaveNaN() && !nanPasses)
            || (range.mayHaveOrdinary() && negate().possibleBetween(range.lower(), range.upper()));
    return someFail ? Match.MAYBE : Match.ALL;
  }

  static Condition isNull() {
    return new IsNull(false);
  }

  static Condition notNull() {
    return new IsNull(true);
  }

  static Condition equalTo(Object value) {
    return new In(List.of(value), false);
  }

  static Condition in(Collection<?> values) {
    Set<Object> sorted = new TreeSet<>(Values::compare);
    sorted.addAll(values);
    return new In(List.copyOf(sorted), false);
  }

  interface Cases<R> {
    R isNull(IsNull condition);

    R compare(Compare condition);

    R in(In condition);

    R startsWith(StartsWith condition);
  }

  record IsNull(boolean negated) implements Condition {
    @Override
    public boolean test(@Nullable Object value) {
      return (value == null) != negated;
    }

    @Override
    public Condition negate() {
      return new IsNull(!negated);
    }

    @Override
    public boolean possibleBetween(@Nullable Object lower, @Nullable Object upper) {
      return negated;
    }

    @Override
    public <R> R fold(Cases<R> cases) {
      return cases.isNull(this);
    }

    @Override
    public String toString() {
      return negated ? "IS NOT NULL" : "IS NULL";
    }
  }

  /** One of {@code <}, {@code <=}, {@code >} and {@code >=}. */
  record Compare(boolean below, boolean inclusive, Object limit) implements Condition {
    public static Compare lessThan(Object limit) {
      return new Compare(true, false, limit);
    }

    public static Compare atMost(Object limit) {
      return new Compare(true, true, limit);
    }

    public static Compare greaterThan(Object limit) {
      return new Compare(false, false, limit);
    }

    public static Compare atLeast(Object limit) {
      return new Compare(false, true, limit);
    }

    @Override
    public boolean test(@Nullable Object value) {
      return value != null && passes(Values.compare(value, limit));
    }

    /** Whether a value passes, given the sign of its comparison with the limit. */
    public boolean passes(int order) {
      return order == 0 ? inclusive : (order < 0) == below;
    }

    @Override
    public Condition negate() {
      return new Compare(!below, !inclusive, limit);
    }

    @Override
    public boolean possibleBetween(@Nullable Object lower, @Nullable Object upper) {
      Object likeliest = below ? lower : upper;
      return likeliest == null || test(likeliest);
    }

    @Override
    public <R> R fold(Cases<R> cases) {
      return cases.compare(this);
    }

    @Override
    public String toString() {
      return (below ? "<" : ">") + (inclusive ? "= " : " ") + limit;
    }
  }

  /** Equality is membership in a list of one. The values are distinct and in ascending order. */
  record In(List<Object> values, boolean negated) implements Condition {
    private static final int VALUES_SHOWN = 10;

    @Override
    public boolean test(@Nullable Object value) {
      return value != null && (search(value) >= 0) != negated;
    }

    @Override
    public Condition negate() {
      return new In(values, !negated);
    }

    @Override
    public boolean possibleBetween(@Nullable Object lower, @Nullable Object upper) {
      if (negated) {
        return lower == null || upper == null || Values.compare(lower, upper) != 0 || test(lower);
      }
      return !between(lower, upper).isEmpty();
    }

    /** The values within the bounds, where null is unbounded. */
    public List<Object> between(@Nullable Object lower, @Nullable Object upper) {
      int first = lower == null ? 0 : search(lower);
      int last = upper == null ? values.size() - 1 : search(upper);
      int from = first < 0 ? ~first : first;
      return values.subList(from, Math.max(from, last < 0 ? ~last : last + 1));
    }

    private int search(Object value) {
      return Collections.binarySearch(values, value, Values::compare);
    }

    @Override
    public <R> R fold(Cases<R> cases) {
      return cases.in(this);
    }

    @Override
    public String toString() {
      if (values.size() == 1) {
        return (negated ? "<> " : "= ") + values.get(0);
      }
      String end = values.size() > VALUES_SHOWN ? ", ... " + values.size() + " in all)" : ")";
      return values.stream()
          .limit(VALUES_SHOWN)
          .map(String::valueOf)
          .collect(joining(", ", negated ? "NOT IN (" : "IN (", end));
    }
  }

  record StartsWith(Bytes prefix, boolean negated) implements Condition {
    @Override
    public boolean test(@Nullable Object value) {
      return value != null && ((Bytes) value).startsWith(prefix) != negated;
    }

    @Override
    public Condition negate() {
      return new StartsWith(prefix, !negated);
    }

    @Override
    public boolean possibleBetween(@Nullable Object lower, @Nullable Object upper) {
      if (negated) {
        return lower == null || upper == null || test(lower) || test(upper);
      }
      return (lower == null || ((Bytes) lower).firstBytes(prefix.length()).compareTo(prefix) <= 0)
          && (upper == null || ((Bytes) upper).compareTo(prefix) >= 0);
    }

    @Override
    public <R> R fold(Cases<R> cases) {
      return cases.startsWith(this);
    }

    @Override
    public String toString() {
      return (negated ? "NOT STARTS WITH " : "STARTS WITH ") + prefix;
    }
  }
}
