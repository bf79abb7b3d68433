package io.serac.core.filter;

/** Which rows of a file, page or other group pass a filter. */
public enum Match {
  NONE,
  MAYBE,
  ALL;

  public Match and(Match other) {
    return compareTo(other) <= 0 ? this : other;
  }

  public Match or(Match other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
