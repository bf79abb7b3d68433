package io.serac.spark.rowlevel;

import io.serac.core.filter.Condition;
import io.serac.core.filter.Filter;
import io.serac.core.type.Field;
import io.serac.core.type.Values;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** The least and greatest value of one column of some keys, and whether it is ever null. */
final class KeyRange implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Field column;
  private @Nullable Object lower;
  private @Nullable Object upper;
  private boolean hasNull;

  KeyRange(Field column) {
    this.column = column;
  }

  void add(@Nullable Object value) {
    hasNull |= value == null;
    widen(value);
  }

  void addAll(KeyRange other) {
    hasNull |= other.hasNull;
    widen(other.lower);
    widen(other.upper);
  }

  private void widen(@Nullable Object value) {
    if (value != null && (lower == null || Values.compare(value, lower) < 0)) {
      lower = value;
    }
    if (value != null && (upper == null || Values.compare(value, upper) > 0)) {
      upper = value;
    }
  }

  Filter filter() {
    return orNull(
        lower == null || upper == null
            ? Filter.noRows()
            : Filter.and(
                new Filter.Predicate(column, Condition.Compare.atLeast(lower)),
                new Filter.Predicate(column, Condition.Compare.atMost(upper))));
  }

  /** Also passes a null, if one was added. */
  Filter orNull(Filter others) {
    return hasNull ? Filter.or(others, new Filter.Predicate(column, Condition.isNull())) : others;
  }
}
