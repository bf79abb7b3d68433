package io.serac.core.option;

import com.google.common.collect.ImmutableMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/**
 * Reads an option's text, in any letter case and with any surrounding space.
 *
 * @param expected completes the sentence "the value must be ..."
 * @param read throws {@link IllegalArgumentException} for any other text
 */
public record Parser<T>(String expected, Function<String, T> read) {
  public static final Parser<String> TEXT = new Parser<>("text", text -> text);
  public static final Parser<Boolean> BOOLEAN =
      oneOf(ImmutableMap.of("true", true, "false", false));
  public static final Parser<Long> LONG =
      new Parser<>("a whole number", text -> Long.parseLong(text.strip()));
  public static final Parser<Long> POSITIVE_LONG = longBetween(1, Long.MAX_VALUE);
  public static final Parser<Long> NON_NEGATIVE_LONG = longBetween(0, Long.MAX_VALUE);
  public static final Parser<Integer> POSITIVE_INT = intBetween(1, Integer.MAX_VALUE);
  public static final Parser<Integer> NON_NEGATIVE_INT = intBetween(0, Integer.MAX_VALUE);

  public static Parser<Integer> intBetween(int min, int max) {
    String range = max == Integer.MAX_VALUE ? "of at least " + min : "from " + min + " to " + max;
    Parser<Long> wide = longBetween(min, max);
    return new Parser<>("a whole number " + range, text -> wide.read.apply(text).intValue());
  }

  private static Parser<Long> longBetween(long min, long max) {
    return new Parser<>(
        "a whole number of at least " + min,
        text -> {
          long value = Long.parseLong(text.strip());
          if (value < min || value > max) {
            throw new IllegalArgumentException();
          }
          return value;
        });
  }

  /** One of an enum's constants, spelled with hyphens. */
  public static <E extends Enum<E>> Parser<E> oneOf(Class<E> type) {
    Map<String, E> choices = new LinkedHashMap<>();
    for (E constant : type.getEnumConstants()) {
      choices.put(constant.name().toLowerCase(Locale.ROOT).replace('_', '-'), constant);
    }
    return oneOf(choices);
  }

  /** One of the given lower-case words. */
  public static <T> Parser<T> oneOf(Map<String, T> choices) {
    return new Parser<>(
        "one of " + String.join(", ", choices.keySet()),
        text -> {
          T choice = choices.get(text.strip().toLowerCase(Locale.ROOT));
          if (choice == null) {
            throw new IllegalArgumentException();
          }
          return choice;
        });
  }
}
