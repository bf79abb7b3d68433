package io.serac.core.storage;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;

/** Threads for reading and writing many metadata files at once. */
public final class Workers {
  private static final Executor SHARED = start();

  private Workers() {}

  private static Executor start() {
    int threads = Math.max(4, Runtime.getRuntime().availableProcessors());
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("serac-worker-%d").build());
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  public static Executor shared() {
    return SHARED;
  }

  /** As {@link #map}, for tasks with no result. */
  public static <T> void forEach(Executor executor, Collection<T> items, Consumer<T> task) {
    map(
        executor,
        List.copyOf(items),
        item -> {
          task.accept(item);
          return item;
        });
  }

  /**
   * Maps the items in parallel and keeps their order. It returns or throws only once no task is
   * running. A task must not call this again: it would wait for its own thread.
   */
  public static <T, R> List<R> map(Executor executor, List<T> items, Function<T, R> task) {
    if (items.size() < 2) {
      return items.stream().map(task).toList();
    }
    List<CompletableFuture<R>> results = new ArrayList<>();
    items.forEach(
        item -> results.add(CompletableFuture.supplyAsync(() -> task.apply(item), executor)));
    try {
      CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new)).join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(requireNonNullElse(e.getCause(), e));
      throw e;
    }
    return results.stream().map(CompletableFuture::join).toList();
  }
}
