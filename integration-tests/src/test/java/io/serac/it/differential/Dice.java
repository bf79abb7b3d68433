package io.serac.it.differential;

import io.serac.it.differential.Condition.Truth;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Draws values, rows and conditions that suit the model. Values are few, so that they meet.
 *
 * @param guardsNulls whether a comparison first tests for null, so that it is never unknown
 */
record Dice(RandomGenerator random, Model model, boolean guardsNulls) {
  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  <T> Optional<T> pick(Stream<T> choices) {
    return Optional.of(choices.toList()).filter(all -> !all.isEmpty()).map(this::pick);
  }

  boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  @Nullable Integer valueOrNull() {
    return oneIn(5) ? null : value();
  }

  Map<Column, Integer> row() {
    Map<Column, Integer> row = new HashMap<>();
    model.columns.forEach(column -> row.put(column, valueOrNull()));
    return row;
  }

  Map<Integer, Map<Column, Integer>> newRows(int most) {
    Map<Integer, Map<Column, Integer>> rows = new TreeMap<>();
    for (int left = random.nextInt(1, most + 1); left > 0; left--) {
      rows.put(model.newId(), row());
    }
    return rows;
  }

  Condition condition() {
    return switch (random.nextInt(8)) {
      case 0 -> condition().not();
      case 1, 2 -> condition().and(comparison());
      case 3 -> condition().or(comparison());
      default -> comparison();
    };
  }

  private Condition comparison() {
    Column column = pick(model.columns);
    int first = value();
    int second = value();
    int id = random.nextInt(model.lastId() + 1);
    String literal = column.kind.literal(first);
    String list = "IN (%s, %s)".formatted(literal, column.kind.literal(second));
    return switch (random.nextInt(8)) {
      case 0 -> compare(column, "= " + literal, value -> value == first);
      case 1 -> compare(column, "< " + literal, value -> value < first);
      case 2 -> compare(column, ">= " + literal, value -> value >= first);
      case 3 -> compare(column, list, value -> value == first || value == second);
      case 4 -> Condition.on(column, "<=> " + literal, Truth.FALSE, value -> value == first);
      case 5 -> Condition.on(column, "IS NULL", Truth.TRUE, value -> false);
      case 6 -> Condition.onId("< " + id, value -> value < id);
      default -> Condition.onId("% 3 = " + id % 3, value -> value % 3 == id % 3);
    };
  }

  private Condition compare(Column column, String sql, IntPredicate holds) {
    Condition bare = Condition.on(column, sql, Truth.UNKNOWN, holds);
    return guardsNulls
        ? Condition.on(column, "IS NOT NULL", Truth.FALSE, value -> true).and(bare)
        : bare;
  }

  private int value() {
    return random.nextInt(-3, 4);
  }
}
