package io.serac.core.option;

import com.google.common.base.Splitter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes and times with units. As in Iceberg's names, a key's ending tells which it takes. */
final class Units {
  private static final Pattern SIZE_KEY =
      Pattern.compile(".*(-bytes|(target|split|partition)-size|(open-file|file-open)-cost)");
  private static final Pattern AMOUNT = Pattern.compile("(\\d{1,19}(?:\\.\\d{1,9})?)\\s*([a-z]+)");
  private static final Map<String, Long> BYTES =
      units(
          Map.of(
              "b byte bytes", 1L,
              "k kb kib", 1L << 10,
              "m mb mib", 1L << 20,
              "g gb gib", 1L << 30,
              "t tb tib", 1L << 40));
  private static final Map<String, Long> MILLIS =
      units(
          Map.of(
              "ms millisecond milliseconds", 1L,
              "s sec second seconds", 1000L,
              "m min minute minutes", 60_000L,
              "h hour hours", 3_600_000L,
              "d day days", 86_400_000L,
              "w week weeks", 604_800_000L));

  private Units() {}

  private static Map<String, Long> units(Map<String, Long> bySpellings) {
    Map<String, Long> units = new HashMap<>();
    bySpellings.forEach(
        (names, factor) -> Splitter.on(' ').split(names).forEach(name -> units.put(name, factor)));
    return units;
  }

  /** The text in bytes or milliseconds if it has a unit that the key takes, else as it is. */
  static String expand(String key, String text) {
    if (text.isEmpty() || Character.isDigit(text.charAt(text.length() - 1))) {
      return text;
    }
    Matcher amount = AMOUNT.matcher(text.strip().toLowerCase(Locale.ROOT));
    Long factor = amount.matches() ? of(key).get(amount.group(2)) : null;
    return factor == null
        ? text
        : new BigDecimal(amount.group(1))
            .multiply(BigDecimal.valueOf(factor))
            .setScale(0, RoundingMode.CEILING)
            .toPlainString();
  }

  /** Completes an error's account of what the key takes. */
  static String hint(String key) {
    Map<String, Long> units = of(key);
    if (units.isEmpty()) {
      return "";
    }
    return units.equals(BYTES) ? ", or a size such as 64 MB" : ", or a time such as 30 s or 7 days";
  }

  private static Map<String, Long> of(String key) {
    if (key.endsWith("-ms") || key.endsWith(".remember-deletes")) {
      return MILLIS;
    }
    return SIZE_KEY.matcher(key).matches() ? BYTES : Map.of();
  }
}
