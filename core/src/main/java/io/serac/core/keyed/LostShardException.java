package io.serac.core.keyed;

import com.google.common.base.Throwables;
import java.util.Optional;

/** A file of the record index is gone or damaged. Whoever catches this does without it. */
public final class LostShardException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String path;

  LostShardException(String path, Throwable cause) {
    super("The record index has lost " + path, cause);
    this.path = path;
  }

  /** The lost file, if that is why a job failed. */
  public static Optional<String> behind(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .filter(LostShardException.class::isInstance)
        .map(cause -> ((LostShardException) cause).path)
        .findFirst();
  }
}
