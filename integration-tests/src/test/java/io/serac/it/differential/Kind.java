package io.serac.it.differential;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A column's type. The model holds a value as a small number, which each kind maps to a value of
 * its own, in the same order. A kind and the one that it widens to print the same text.
 */
enum Kind {
  INT("INT", String::valueOf),
  BIGINT("BIGINT", String::valueOf),
  FLOAT("FLOAT", number -> String.valueOf(number + 0.5)),
  DOUBLE("DOUBLE", number -> String.valueOf(number + 0.5)),
  SHORT_DECIMAL("DECIMAL(5,2)", number -> BigDecimal.valueOf(number * 75L, 2).toString()),
  LONG_DECIMAL("DECIMAL(22,2)", number -> BigDecimal.valueOf(number * 75L, 2).toString()),
  DATE("DATE", number -> LocalDate.EPOCH.plusDays(number * 20L).toString()),
  STRING("STRING", number -> "longer than a bound " + (char) ('m' + number));

  private final String sql;
  private final IntFunction<String> text;

  Kind(String sql, IntFunction<String> text) {
    this.sql = sql;
    this.text = text;
  }

  String sql() {
    return sql;
  }

  String text(@Nullable Integer value) {
    return value == null ? "NULL" : text.apply(value);
  }

  String literal(@Nullable Integer value) {
    return "CAST(%s AS %s)".formatted(value == null ? "NULL" : "'" + text(value) + "'", sql);
  }

  Optional<Kind> wider() {
    return switch (this) {
      case INT -> Optional.of(BIGINT);
      case FLOAT -> Optional.of(DOUBLE);
      case SHORT_DECIMAL -> Optional.of(LONG_DECIMAL);
      default -> Optional.empty();
    };
  }

  /** The partition transforms that suit it, with a place for the column's name. */
  List<String> transforms() {
    return switch (this) {
      case FLOAT, DOUBLE -> List.of("%s");
      case DATE -> List.of("%s", "bucket(2, %s)", "months(%s)");
      default -> List.of("%s", "bucket(2, %s)", "truncate(3, %s)");
    };
  }
}
