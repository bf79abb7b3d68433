package io.serac.it.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.it.lake.Engine;
import io.serac.it.lake.Lake;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** The tables that the writers share, as the test's own Spark sees them. */
final class Tables {
  private final Lake lake;
  private final Path warehouse;
  private final ReadWriteLock turns = new ReentrantReadWriteLock(true);

  Tables(Lake lake, Path warehouse) {
    this.lake = lake;
    this.warehouse = warehouse;
  }

  /** Runs a writer's statement: beside the other's, but not beside an inspection. */
  <T> T changing(Callable<T> statement) throws Exception {
    Lock shared = turns.readLock();
    shared.lock();
    try {
      return statement.call();
    } finally {
      shared.unlock();
    }
  }

  /** Verifies a table, and gives a writer's rows. No expiry can take files away meanwhile. */
  List<String> inspect(String table, int writer) {
    Lock alone = turns.writeLock();
    alone.lock();
    try {
      assertThat(rows("CALL system.verify('%s', deep => true, history => true)".formatted(table)))
          .isEmpty();
      return rows("SELECT id, v FROM %s WHERE writer = %d".formatted(table, writer));
    } finally {
      alone.unlock();
    }
  }

  List<String> rows(String sql) {
    return lake.run(Engine.SERAC, sql).collectAsList().stream()
        .map(row -> row.mkString("|"))
        .sorted()
        .toList();
  }

  /** Where a writer's statement on the table creates and deletes files. */
  List<Path> foldersOf(String table, int writer) {
    Path root = warehouse.resolve("db").resolve(table);
    return List.of(
        root.resolve("metadata"), root.resolve("data"), root.resolve("data/writer=" + writer));
  }
}
