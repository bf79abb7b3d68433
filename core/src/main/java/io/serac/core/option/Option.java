package io.serac.core.option;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.serac.core.error.ErrorCode;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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
          if (covers(name)) {
            parse(name, text);
          }
        });
  }

  /** Whether a setting of this name is this option, or one of its family. */
  public boolean covers(String name) {
    return key.endsWith(".") ? name.startsWith(key) : name.equals(key);
  }

  /** A valid text as any engine reads it: with no unit, and no space or capital that is idle. */
  public String stored(String name, String text) {
    T value = parse(name, text);
    String plain = Units.expand(key, text).strip().toLowerCase(Locale.ROOT);
    return readable(plain).filter(value::equals).isPresent() ? plain : text;
  }

  /**
   * As {@link #find}, but a bad value counts as none. It is for what every commit reads, since
   * correcting the value takes a commit.
   */
  public Optional<T> findIfValid(Map<String, String> settings) {
    return Optional.ofNullable(settings.get(key)).flatMap(this::readable);
  }

  /** As {@link #from}, but a bad value counts as none. */
  public T validOrDefault(Map<String, String> settings) {
    return findIfValid(settings).orElseGet(() -> from(Map.of()));
  }

  /** The options that these classes declare as public constants. */
  public static List<Option<?>> declaredIn(Class<?>... holders) {
    return List.copyOf(Lists.transform(constants(Option.class, holders), each -> (Option<?>) each));
  }

  /** The public constants of one type that these classes declare. */
  public static <C> List<C> constants(Class<C> type, Class<?>... holders) {
    List<C> constants = new ArrayList<>();
    for (Field constant : Stream.of(holders).map(Class::getFields).flatMap(Stream::of).toList()) {
      try {
        if (type.isAssignableFrom(constant.getType())) {
          constants.add(type.cast(constant.get(null)));
        }
      } catch (IllegalAccessException e) {
        throw new LinkageError(constant + " is not public", e);
      }
    }
    return constants;
  }

  public T parse(String text) {
    return parse(key, text);
  }

  private T parse(String name, String text) {
    return readable(text)
        .orElseThrow(
            () ->
                ErrorCode.INVALID_OPTION.error(
                    "%s is '%s', but must be %s%s.",
                    name, text, parser.expected(), Units.hint(key)));
  }

  private Optional<T> readable(String text) {
    try {
      return Optional.of(parser.read().apply(Units.expand(key, text)));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }
}
