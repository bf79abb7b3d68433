package io.serac.core.commit;

import io.serac.core.metadata.TableMetadata;
import io.serac.core.scan.Planner;
import io.serac.core.storage.Storage;
import io.serac.core.storage.Workers;
import io.serac.core.type.Schema;
import java.security.SecureRandom;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;

/** Every side effect of a commit, so that a seeded simulation can supply its own. */
public record Environment(Storage storage, Time time, RandomGenerator random, Executor executor) {

  public interface Time {
    long nowMillis();

    void sleep(long millis) throws InterruptedException;
  }

  /** The real clock and randomness, and the process's threads for reading manifests. */
  public static Environment of(Storage storage) {
    Time real =
        new Time() {
          @Override
          public long nowMillis() {
            return System.currentTimeMillis();
          }

          @Override
          public void sleep(long millis) throws InterruptedException {
            Thread.sleep(millis);
          }
        };
    return new Environment(storage, real, new SecureRandom(), Workers.shared());
  }

  public Planner planner(TableMetadata table) {
    return planner(table, table.schema());
  }

  public Planner planner(TableMetadata table, Schema schema) {
    return new Planner(storage, executor, table, schema);
  }

  /** A random UUID, drawn from {@link #random}. */
  public UUID newUuid() {
    byte[] seed = new byte[16];
    random.nextBytes(seed);
    return UUID.nameUUIDFromBytes(seed);
  }
}
