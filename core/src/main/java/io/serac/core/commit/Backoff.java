package io.serac.core.commit;

import com.google.common.math.LongMath;
import io.serac.core.option.TableProperties;
import java.util.Map;

/** Waits that double up to a limit, each cut to a random part so that rivals fall out of step. */
final class Backoff {
  private final Environment environment;
  private final long maxWait;
  private final long timeout;
  private final long started;
  private int triesLeft;
  private long wait;

  private Backoff(Environment environment, int tries, long minWait, long maxWait, long timeout) {
    this.environment = environment;
    this.triesLeft = tries;
    this.wait = Math.min(minWait, maxWait);
    this.maxWait = maxWait;
    this.timeout = timeout;
    this.started = environment.time().nowMillis();
  }

  static Backoff forRetries(Environment environment, Map<String, String> properties) {
    return new Backoff(
        environment,
        TableProperties.COMMIT_RETRIES.findIfValid(properties).orElse(Integer.MAX_VALUE),
        TableProperties.COMMIT_MIN_WAIT.validOrDefault(properties),
        TableProperties.COMMIT_MAX_WAIT.validOrDefault(properties),
        TableProperties.COMMIT_TIMEOUT.validOrDefault(properties));
  }

  static Backoff forStatusChecks(Environment environment, Map<String, String> properties) {
    return new Backoff(
        environment,
        TableProperties.STATUS_CHECKS.validOrDefault(properties),
        TableProperties.STATUS_MIN_WAIT.validOrDefault(properties),
        TableProperties.STATUS_MAX_WAIT.validOrDefault(properties),
        TableProperties.STATUS_TIMEOUT.validOrDefault(properties));
  }

  /** Waits and returns true, or returns false if the tries or the time ran out, or on interrupt. */
  boolean await() {
    long timeLeft = timeout - (environment.time().nowMillis() - started);
    if (triesLeft-- <= 0 || timeLeft <= 0) {
      return false;
    }
    try {
      environment
          .time()
          .sleep(Math.min(timeLeft, (long) (environment.random().nextDouble() * wait)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
    wait = Math.min(maxWait, LongMath.saturatedMultiply(wait, 2));
    return true;
  }
}
