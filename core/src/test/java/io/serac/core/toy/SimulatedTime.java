package io.serac.core.toy;

import io.serac.core.commit.Environment;

/** A clock that moves only when someone sleeps. */
public final class SimulatedTime implements Environment.Time {
  private long now = 1_700_000_000_000L;

  @Override
  public long nowMillis() {
    return now;
  }

  @Override
  public void sleep(long millis) {
    now += millis;
  }
}
