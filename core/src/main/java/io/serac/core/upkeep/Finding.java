package io.serac.core.upkeep;

import org.jspecify.annotations.Nullable;

/**
 * The result of one check.
 *
 * @param detail what was measured, as a sentence
 * @param sql the statement that sets it right, if there is one
 * @param remedy what maintenance does; null if all is well, or only the user can decide
 */
public record Finding(
    Verdict verdict, String detail, @Nullable String sql, @Nullable Remedy remedy) {
  public enum Verdict {
    OK,
    FIX,
    /** Setting it right would give up something that the user chose to keep. */
    REVIEW
  }

  static Finding ok(String detail) {
    return new Finding(Verdict.OK, detail, null, null);
  }

  static Finding fix(String detail, String sql, Remedy remedy) {
    return new Finding(Verdict.FIX, detail, sql, remedy);
  }

  static Finding review(String detail, @Nullable String sql) {
    return new Finding(Verdict.REVIEW, detail, sql, null);
  }
}
