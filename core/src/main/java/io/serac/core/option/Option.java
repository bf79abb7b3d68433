package io.serac.core.option;

import static java.util.Objects.requireNonNull;

import io.serac.core.error.ErrorCode;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table property, catalog option, read or write option, or session setting.
 *
 * @param defaultText the default as a user would write it, or null if there is none
 */
public record Option<T>(String key, @Nullable String defaultText, Parser<T> parser, String doc) {

  /** The value in {@code settings}, else the default, which this option must have. */
  public T from(Map<String, String> settings) {
    return find(settings).orElseGet(() -> parse(requireNonNull(defaultText, key)));
  }

  /** The value in {@code settings}, if it is set there. */
  public Optional<T> find(Map<String, String> settings) {
    return Optional.ofNullable(settings.get(key)).map(this::parse);
  }

  /** For a key that is a prefix: the values under it, by the rest of their keys. */
  public Map<String, T> family(Map<String, String> settings) {
    Map<String, T> members = new TreeMap<>();
    settings.forEach(
        (name, text) -> {
          if (name.startsWith(key)) {
            members.put(name.substring(key.length()), parse(name, text));
          }
        });
    return members;
  }

  /** Refuses a value in {@code settings} that this option, or its family, cannot read. */
  public void check(Map<String, String> settings) {
    settings.forEach(
        (name, text) -> {
          if (key.endsWith(".") ? name.startsWith(key) : name.equals(key)) {
            parse(name, text);
          }
        });
  }

  /** The options that these classes declare as public constants. */
  public static List<Option<?>> declaredIn(Class<?>... holders) {
    List<Option<?>> options = new ArrayList<>();
    for (Field constant : Stream.of(holders).map(Class::getFields).flatMap(Stream::of).toList()) {
      try {
        if (constant.get(null) instanceof Option<?> option) {
          options.add(option);
        }
      } catch (IllegalAccessException e) {
        throw new LinkageError(constant + " is not public", e);
      }
    }
    return options;
  }

  public T parse(String text) {
    return parse(key, text);
  }

  private T parse(String name, String text) {
    try {
      return parser.read().apply(text);
    } catch (IllegalArgumentException e) {
      throw ErrorCode.INVALID_OPTION.error(
          "%s is '%s', but must be %s.", name, text, parser.expected());
    }
  }
}
