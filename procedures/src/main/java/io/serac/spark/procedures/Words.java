package io.serac.spark.procedures;

import java.util.Locale;

/** How a procedure's results spell a constant. */
final class Words {
  private Words() {}

  static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
