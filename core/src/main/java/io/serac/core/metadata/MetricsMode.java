package io.serac.core.metadata;

import io.serac.core.option.Parser;
import java.io.Serializable;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How much a manifest records about a field.
 *
 * @param boundLength the most code points or bytes that a bound keeps; zero for no bounds
 */
public record MetricsMode(boolean hasCounts, int boundLength) implements Serializable {
  public static final MetricsMode NONE = new MetricsMode(false, 0);
  public static final MetricsMode COUNTS = new MetricsMode(true, 0);
  public static final MetricsMode FULL = truncate(Integer.MAX_VALUE);

  public static final Parser<MetricsMode> PARSER =
      new Parser<>("none, counts, full or truncate(N) with N at least 1", MetricsMode::parse);

  private static final Pattern TRUNCATE = Pattern.compile("truncate\\((.*)\\)");

  public static MetricsMode truncate(int length) {
    return new MetricsMode(true, length);
  }

  private static MetricsMode parse(String text) {
    String word = text.strip().toLowerCase(Locale.ROOT);
    Matcher truncate = TRUNCATE.matcher(word);
    if (truncate.matches()) {
      return truncate(Parser.POSITIVE_INT.read().apply(truncate.group(1)));
    }
    return Parser.oneOf(Map.of("none", NONE, "counts", COUNTS, "full", FULL)).read().apply(word);
  }
}
