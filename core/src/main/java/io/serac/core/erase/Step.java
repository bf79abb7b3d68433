package io.serac.core.erase;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A line of an erasure's report.
 *
 * @param subject a ref, a snapshot's id, a kind of file or a path
 * @param count the rows that a ref lost, or the files that were deleted
 */
public record Step(Action action, String subject, @Nullable Long count, @Nullable String detail) {
  public enum Action {
    REWROTE,
    EXPIRED,
    DELETED,
    /** The values may still be there. */
    LEFT,
    WOULD_REWRITE,
    WOULD_EXPIRE
  }

  static Step left(String path, String reason) {
    return new Step(Action.LEFT, path, null, reason);
  }

  static Stream<Step> deleted(String kind, long count) {
    return count == 0 ? Stream.empty() : Stream.of(new Step(Action.DELETED, kind, count, null));
  }
}
