package io.serac.it.crash;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rows that one writer must have in each table. */
final class Model {
  private final Map<String, Map<Long, Long>> tables = new HashMap<>();

  /** What the tables show of the statement that was under way at a kill. */
  enum Fate {
    LANDED,
    ABSENT,
    CHANGES_NO_ROW
  }

  void apply(Step step) {
    tables.put(step.table(), after(step));
  }

  /** Takes in a statement with no reply, which must be there whole or not at all. */
  Fate settle(Step step, List<String> found) {
    List<String> without = rows(step.table());
    List<String> with = lines(after(step));
    assertThat(found).as("without or with %s", step.sql()).isIn(without, with);
    if (with.equals(without)) {
      return Fate.CHANGES_NO_ROW;
    } else if (found.equals(without)) {
      return Fate.ABSENT;
    }
    apply(step);
    return Fate.LANDED;
  }

  /** As {@code id|v}, in the order of that text. */
  List<String> rows(String table) {
    return lines(tables.getOrDefault(table, Map.of()));
  }

  private Map<Long, Long> after(Step step) {
    Map<Long, Long> rows = new HashMap<>(tables.getOrDefault(step.table(), Map.of()));
    step.effect().accept(rows);
    return rows;
  }

  private static List<String> lines(Map<Long, Long> rows) {
    return rows.entrySet().stream()
        .map(row -> row.getKey() + "|" + row.getValue())
        .sorted()
        .toList();
  }
}
