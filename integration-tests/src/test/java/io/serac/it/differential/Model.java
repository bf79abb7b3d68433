package io.serac.it.differential;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** What the table must hold. Its columns are {@code id}, a struct, and any that were added. */
final class Model {
  final List<Column> columns = new ArrayList<>();

  /** By {@code id}, which is never used twice. A column that a row lacks is null. */
  final Map<Integer, Map<Column, Integer>> rows = new TreeMap<>();

  int formatVersion;
  private int lastId;

  Model(int formatVersion) {
    this.formatVersion = formatVersion;
  }

  int newId() {
    return ++lastId;
  }

  int lastId() {
    return lastId;
  }

  String selectList() {
    return "id" + columns.stream().map(column -> ", " + column.path()).collect(joining());
  }

  /** The rows that meet the condition, as {@link #selectList} gives them. */
  List<String> expected(Condition condition) {
    return idsWhere(condition).stream()
        .map(
            id ->
                id
                    + columns.stream()
                        .map(column -> "|" + column.kind.text(rows.get(id).get(column)))
                        .collect(joining()))
        .toList();
  }

  List<Integer> idsWhere(Condition condition) {
    return rows.keySet().stream()
        .filter(id -> condition.test(id, rows.get(id)) == Condition.Truth.TRUE)
        .toList();
  }

  /** An inline table in the shape of the table. */
  String values(Map<Integer, Map<Column, Integer>> given) {
    String tuples =
        given.keySet().stream().map(id -> tuple(id, given.get(id))).collect(joining(", "));
    String names = columns(false).map(column -> ", " + column.name).collect(joining());
    return "SELECT * FROM VALUES %s AS v(id, %s%s)".formatted(tuples, Column.STRUCT, names);
  }

  Stream<Column> columns(boolean nested) {
    return columns.stream().filter(column -> column.isNested == nested);
  }

  private String tuple(int id, Map<Column, Integer> row) {
    Function<Column, String> literal = column -> column.kind.literal(row.get(column));
    return "(%d, named_struct(%s)%s)"
        .formatted(
            id,
            columns(true)
                .map(column -> "'" + column.name + "', " + literal.apply(column))
                .collect(joining(", ")),
            columns(false).map(column -> ", " + literal.apply(column)).collect(joining()));
  }
}
