package io.serac.spark.source;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.spark.unsafe.types.UTF8String;

/** Finds the known name that a key was meant to be. A name that ends in a dot is a prefix. */
public final class NearMiss {
  private static final Pattern UNSPOKEN = Pattern.compile("[-_.](ms|bytes)$|[^\\p{L}\\p{N}]");

  /** In a name of up to this many letters, two changes make another word. */
  private static final int SHORT_NAME = 10;

  /** So they do in a last part of up to this many, as from "mode" to "note", unless swapped. */
  private static final int SHORT_PART = 5;

  private NearMiss() {}

  /** A name that differs from the key only in case, punctuation, a unit at its end, or a typo. */
  public static Optional<String> of(String key, Collection<String> names) {
    return names.stream()
        .filter(name -> name.regionMatches(true, 0, key.strip(), 0, 1))
        .filter(name -> distance(key, name) <= typosAllowed(key, name))
        .min(Comparator.comparingInt(name -> distance(key, name)))
        .map(name -> corrected(key, name));
  }

  /** The first name that begins as the key does, or else the most similar, however far off. */
  public static String nearest(String key, Collection<String> names) {
    Comparator<String> bySimilarity =
        Comparator.comparingInt(
            name -> spoken(name).startsWith(spoken(key)) ? 0 : distance(key, name));
    return corrected(key, Collections.min(names, bySimilarity));
  }

  private static int typosAllowed(String key, String name) {
    int start = Strings.commonPrefix(key, name).lastIndexOf('.') + 1;
    String part = spoken(key.substring(start));
    boolean isOtherWord =
        part.length() <= SHORT_PART
            && !letters(part).equals(letters(spoken(name.substring(start))));
    return isOtherWord || spoken(key).length() <= SHORT_NAME ? 1 : 2;
  }

  private static List<Integer> letters(String word) {
    return word.chars().sorted().boxed().toList();
  }

  private static int distance(String key, String name) {
    return typos(spoken(key), spoken(corrected(key, name)));
  }

  private static String spoken(String name) {
    return UNSPOKEN.matcher(name.strip().toLowerCase(Locale.ROOT)).replaceAll("");
  }

  /** The key if it had this name or, for a prefix, had that in place of as many of its parts. */
  public static String corrected(String key, String name) {
    if (!name.endsWith(".")) {
      return name;
    }
    int depth = CharMatcher.is('.').countIn(name);
    return name + Iterables.get(Splitter.on('.').limit(depth + 1).split(key), depth, "");
  }

  public static int typos(String given, String name) {
    return UTF8String.fromString(given)
        .levenshteinDistance(UTF8String.fromString(name.toLowerCase(Locale.ROOT)));
  }
}
