package io.serac.core.error;

import org.jspecify.annotations.Nullable;

/** Every error that Serac raises. Create one through its {@link ErrorCode}. */
public final class SeracException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ErrorCode code;

  SeracException(ErrorCode code, String message, @Nullable Throwable cause) {
    super("[SERAC_" + code + "] " + message, cause);
    this.code = code;
  }

  public ErrorCode code() {
    return code;
  }
}
