package io.serac.benchmarks.workload;

import io.serac.benchmarks.report.Figure;
import io.serac.benchmarks.run.Lake;
import io.serac.benchmarks.run.Meter;
import io.serac.benchmarks.run.Run;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The same statement at one size and at ten times that. The larger goes first, so that a warmer JVM
 * can only make the growth look worse.
 */
public final class Growth {
  private Growth() {}

  public static void run(Run run) {
    Lake lake = run.lake("growth");
    Meter meter = run.meter();
    int rows = run.settings().scaled(600_000);
    Map<Integer, Accounts> tables = new HashMap<>();
    IntFunction<Accounts> accounts =
        n -> tables.computeIfAbsent(n, size -> Accounts.plain(lake, "rows" + size, size));
    compare(
        meter,
        "Hash of all columns",
        rows,
        "rows",
        n -> {
          accounts.apply(n).checkRowCount();
          IntConsumer scan = i -> lake.sql(Lake.hashOf("rows" + n));
          meter.repeat(scan);
          return Meter.median(meter.repeat(scan));
        });
    compare(
        meter,
        "MERGE of 1%",
        rows,
        "rows",
        n -> {
          List<Double> times =
              IntStream.rangeClosed(0, run.settings().lightRepetitions())
                  .mapToObj(i -> accounts.apply(n).upsert(n / 100))
                  .toList();
          accounts.apply(n).checkRowCount();
          return Meter.median(times.subList(1, times.size()));
        });

    int commits = run.settings().commits();
    compare(
        meter,
        "INSERT one row",
        2 * commits,
        "snapshots",
        n -> commitUpTo(lake, "log" + n, n, commits / 2));
    commitUpTo(lake, "rehearsal", commits, 1);
    Metadata.expireAllBut(lake, "rehearsal", 1);
    compare(
        meter,
        "Expire all but the last",
        2 * commits,
        "snapshots",
        n -> Meter.seconds(() -> Metadata.expireAllBut(lake, "log" + n, 1)));
  }

  /** Gives a new table this many snapshots, and returns the median time of the last commits. */
  private static double commitUpTo(Lake lake, String table, int snapshots, int timed) {
    Metadata.createLog(lake, table);
    return Meter.median(snapshots - 1 - timed, timed, i -> Metadata.append(lake, table, i));
  }

  private static void compare(
      Meter meter, String workload, int size, String unit, IntToDoubleFunction time) {
    double large = time.applyAsDouble(10 * size);
    double small = time.applyAsDouble(size);
    meter.record(Figure.seconds(workload + ", " + Figure.count(size) + " " + unit, small));
    meter.record(Figure.seconds(workload + ", " + Figure.count(10L * size) + " " + unit, large));
    meter.record(Figure.factor(workload + ", growth", large / small));
  }
}
