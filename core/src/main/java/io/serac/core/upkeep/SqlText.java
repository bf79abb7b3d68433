package io.serac.core.upkeep;

import static java.util.stream.Collectors.joining;

import io.serac.core.option.Option;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Writes the statements that {@code health} prints. Names stay text, whatever they hold.
 *
 * @param table the parts of its name, the catalog's first
 */
public record SqlText(List<String> table) {
  String call(String procedure, String... arguments) {
    return Stream.concat(Stream.of("table => " + literal(path(table))), Stream.of(arguments))
        .collect(joining(", ", "CALL " + name(table.get(0)) + ".system." + procedure + "(", ")"));
  }

  String alter(String clause) {
    return "ALTER TABLE " + path(table) + " " + clause;
  }

  static String options(Map<Option<?>, Object> options) {
    return options.entrySet().stream()
        .map(each -> literal(each.getKey().key()) + ", " + literal(each.getValue().toString()))
        .collect(joining(", ", "options => map(", ")"));
  }

  static String literal(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }

  static String path(List<String> parts) {
    return parts.stream().map(SqlText::name).collect(joining("."));
  }

  static String name(String name) {
    return "`" + name.replace("`", "``") + "`";
  }
}
