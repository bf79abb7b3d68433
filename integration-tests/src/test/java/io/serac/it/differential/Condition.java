package io.serac.it.differential;

import com.google.common.collect.Comparators;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntPredicate;

/** A filter as SQL, and as the model applies it. */
record Condition(String sql, BiFunction<Integer, Map<Column, Integer>, Truth> rule) {
  static final Condition ALWAYS = new Condition("true", (id, row) -> Truth.TRUE);

  /** In this order, AND is the least and OR the greatest. */
  enum Truth {
    FALSE,
    UNKNOWN,
    TRUE;

    static Truth of(boolean known) {
      return known ? TRUE : FALSE;
    }
  }

  Truth test(int id, Map<Column, Integer> row) {
    return rule.apply(id, row);
  }

  static Condition onId(String sql, IntPredicate holds) {
    return new Condition("id " + sql, (id, row) -> Truth.of(holds.test(id)));
  }

  static Condition on(Column column, String sql, Truth ifNull, IntPredicate holds) {
    return new Condition(
        column.path() + " " + sql,
        (id, row) -> row.get(column) == null ? ifNull : Truth.of(holds.test(row.get(column))));
  }

  Condition not() {
    return new Condition(
        "NOT (" + sql + ")", (id, row) -> Truth.values()[2 - test(id, row).ordinal()]);
  }

  Condition and(Condition other) {
    return new Condition(
        "(" + sql + " AND " + other.sql + ")",
        (id, row) -> Comparators.min(test(id, row), other.test(id, row)));
  }

  Condition or(Condition other) {
    return new Condition(
        "(" + sql + " OR " + other.sql + ")",
        (id, row) -> Comparators.max(test(id, row), other.test(id, row)));
  }
}
