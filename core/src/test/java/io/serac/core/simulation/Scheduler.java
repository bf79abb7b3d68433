package io.serac.core.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Runs tasks on threads of their own, but one at a time, in an order that a seed decides. */
final class Scheduler {
  private final RandomGenerator random;
  private final double switchChance;
  private final List<Semaphore> unfinished = new ArrayList<>();
  private final Semaphore done = new Semaphore(0);
  private Semaphore running = done;
  private @Nullable Throwable failure;

  Scheduler(RandomGenerator random, double switchChance) {
    this.random = random;
    this.switchChance = switchChance;
  }

  /** Adds a task, before or during {@link #run}. */
  void spawn(Runnable task) {
    Semaphore turn = new Semaphore(0);
    unfinished.add(turn);
    Runnable body =
        () -> {
          turn.acquireUninterruptibly();
          try {
            task.run();
          } catch (RuntimeException | Error e) {
            failure = failure == null ? e : failure;
          }
          unfinished.remove(turn);
          handOver();
        };
    Thread thread = new Thread(body, "simulated");
    thread.setDaemon(true);
    thread.start();
  }

  /** Runs until every task has ended, and returns the first failure. */
  Optional<Throwable> run() {
    handOver();
    done.acquireUninterruptibly();
    return Optional.ofNullable(failure);
  }

  /** A point at which the running task may have to let others go first. */
  void pause() {
    if (random.nextDouble() < switchChance) {
      Semaphore own = running;
      handOver();
      own.acquireUninterruptibly();
    }
    if (failure != null) {
      throw new IllegalStateException("Another task failed");
    }
  }

  private void handOver() {
    running = unfinished.isEmpty() ? done : unfinished.get(random.nextInt(unfinished.size()));
    running.release();
  }
}
