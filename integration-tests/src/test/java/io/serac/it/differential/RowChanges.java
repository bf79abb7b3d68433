package io.serac.it.differential;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Random DML. Each method changes the model, and returns the SQL that does the same to a table. */
record RowChanges(Model model, Dice dice) {
  String any() {
    if (model.rows.size() < 4) {
      return insert();
    }
    return switch (dice.random().nextInt(12)) {
      case 0 -> overwrite();
      case 1, 2 -> insert();
      case 3, 4, 5 -> delete();
      case 6, 7, 8 -> update();
      default -> merge();
    };
  }

  private String insert() {
    return "INSERT INTO t " + addRows();
  }

  private String overwrite() {
    model.rows.clear();
    return "INSERT OVERWRITE t " + addRows();
  }

  private String addRows() {
    Map<Integer, Map<Column, Integer>> added = dice.newRows(12);
    model.rows.putAll(added);
    return model.values(added);
  }

  private String delete() {
    Condition condition = dice.condition();
    model.idsWhere(condition).forEach(model.rows::remove);
    return "DELETE FROM t WHERE " + condition.sql();
  }

  private String update() {
    Condition condition = dice.condition();
    return "UPDATE t SET %s WHERE %s".formatted(assign(model.idsWhere(condition)), condition.sql());
  }

  private String assign(List<Integer> ids) {
    Column column = dice.pick(model.columns);
    Integer value = dice.valueOrNull();
    ids.forEach(id -> model.rows.get(id).put(column, value));
    return column.path() + " = " + column.kind.literal(value);
  }

  private String merge() {
    List<Integer> old = List.copyOf(model.rows.keySet());
    Map<Integer, Map<Column, Integer>> fresh = dice.newRows(3);
    Map<Integer, Map<Column, Integer>> source = new TreeMap<>(fresh);
    List<Integer> matched = old.stream().filter(id -> dice.oneIn(3)).toList();
    matched.forEach(id -> source.put(id, dice.row()));
    StringBuilder clauses = new StringBuilder();
    boolean deletes = dice.oneIn(2);
    if (deletes) {
      clauses.append(" WHEN MATCHED AND src.id % 2 = 0 THEN DELETE");
      matched.stream().filter(id -> id % 2 == 0).forEach(model.rows::remove);
    }
    if (!dice.oneIn(4)) {
      clauses.append(" WHEN MATCHED THEN UPDATE SET *");
      matched.forEach(id -> model.rows.replace(id, source.get(id)));
    }
    if (clauses.isEmpty() || !dice.oneIn(4)) {
      clauses.append(" WHEN NOT MATCHED THEN INSERT *");
      model.rows.putAll(fresh);
    }
    if (dice.oneIn(3)) {
      Condition condition = dice.condition();
      List<Integer> ids =
          model.idsWhere(condition).stream().filter(id -> !source.containsKey(id)).toList();
      clauses.append(
          " WHEN NOT MATCHED BY SOURCE AND %s THEN UPDATE SET %s"
              .formatted(condition.sql(), assign(ids)));
    }
    return "MERGE INTO t USING (%s) src ON t.id = src.id%s"
        .formatted(model.values(source), clauses);
  }
}
