package io.serac.core.define;

import io.serac.core.option.TableProperties;
import io.serac.core.type.Field;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A condition that every written row must meet, kept in a table property as Spark SQL. */
public record CheckConstraint(String name, String sql) {

  private static final Pattern TOKEN =
      Pattern.compile(
          "--[^\\n]*+|/\\*.*?\\*/"
              + "|(?<text>'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\")"
              + "|`(?<quoted>(?:[^`]++|``)*+)`"
              + "|(?<word>\\w++)(?<call>\\s*+\\()?",
          Pattern.DOTALL | Pattern.UNICODE_CHARACTER_CLASS);

  public static List<CheckConstraint> in(Map<String, String> properties) {
    return TableProperties.CONSTRAINTS.family(properties).entrySet().stream()
        .map(entry -> new CheckConstraint(entry.getKey(), entry.getValue()))
        .toList();
  }

  String key() {
    return TableProperties.CONSTRAINTS.key() + name;
  }

  /**
   * Whether the condition may use the last field of a path. This looks at names alone, so it errs
   * towards yes. A nested field can also be named by a string, as in {@code point['x']}.
   */
  boolean uses(List<Field> path) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Set<String> texts = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Matcher token = TOKEN.matcher(sql);
    while (token.find()) {
      if (token.group("text") != null) {
        texts.add(sql.substring(token.start() + 1, token.end() - 1));
      } else if (token.group("quoted") != null) {
        names.add(token.group("quoted").replace("``", "`"));
      } else if (token.group("word") != null && token.group("call") == null) {
        names.add(token.group("word"));
      }
    }
    String last = path.get(path.size() - 1).name();
    return names.contains(path.get(0).name()) && (names.contains(last) || texts.contains(last));
  }
}
