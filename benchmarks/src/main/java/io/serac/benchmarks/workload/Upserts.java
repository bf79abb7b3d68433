package io.serac.benchmarks.workload;

import io.serac.benchmarks.report.Figure;
import io.serac.benchmarks.run.Engine;
import io.serac.benchmarks.run.Lake;
import io.serac.benchmarks.run.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A small upsert of random keys, into a table and into one ten times as large. */
public final class Upserts {
  private static final int BATCH_ROWS = 1000;

  private Upserts() {}

  private record Target(String size, Accounts accounts, List<Double> times, List<String> answer) {
    void upsert() {
      times.add(accounts.upsert(BATCH_ROWS));
    }

    /** The mean, unlike the median, includes the upkeep that only some of the upserts do. */
    double meanOfLast(int count) {
      return times.stream()
          .skip(times.size() - count)
          .mapToDouble(time -> time)
          .average()
          .orElseThrow();
    }
  }

  public static void run(Run run) {
    Lake lake = run.lake("upserts");
    int repetitions = run.settings().repetitions();
    long rows = run.settings().scaled(6_000_000);
    // A peer's MERGE is so dear that only the small table has a warm-up.
    Target small = start(run, lake, "small", rows, 1 + repetitions);
    Target large = start(run, lake, "large", 10 * rows, repetitions);
    int timed = repetitions;
    if (run.engine() == Engine.SERAC) {
      timed = run.settings().commits();
      // By turns, so that neither table has the warmer JVM.
      for (int i = 0; i < timed / 3 + timed; i++) {
        small.upsert();
        large.upsert();
      }
    }
    for (Target target : List.of(small, large)) {
      target.accounts().checkRowCount();
      run.meter()
          .record(
              Figure.seconds("Upsert 1,000 rows into " + target.size(), target.meanOfLast(timed))
                  .answering(target.answer()));
    }
    run.meter()
        .record(
            Figure.factor(
                "Large table / small table", large.meanOfLast(timed) / small.meanOfLast(timed)));
  }

  /** Loads a table, runs the batches that every engine runs, and takes the answer there. */
  private static Target start(Run run, Lake lake, String table, long rows, int batches) {
    String size = Figure.count(rows);
    long start = System.nanoTime();
    Accounts accounts =
        run.engine() == Engine.SERAC
            ? Accounts.keyed(lake, table, rows)
            : Accounts.plain(lake, table, rows);
    run.meter()
        .record(
            Figure.seconds(
                "Generate and load " + size + " rows", (System.nanoTime() - start) / 1e9));
    List<Double> times = new ArrayList<>();
    IntStream.range(0, batches).forEach(i -> times.add(accounts.upsert(BATCH_ROWS)));
    run.meter().record(Figure.seconds("First upsert into " + size, times.get(0)).asDetail());
    return new Target(size, accounts, times, accounts.answer());
  }
}
