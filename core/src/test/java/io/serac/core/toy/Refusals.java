package io.serac.core.toy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import org.assertj.core.api.AbstractThrowableAssert;

/** Assertions on Serac's errors. */
public final class Refusals {
  private Refusals() {}

  public static AbstractThrowableAssert<?, ?> assertFails(ErrorCode code, Runnable action) {
    return assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(
            SeracException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
  }
}
