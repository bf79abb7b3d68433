package io.serac.benchmarks.workload;

import com.google.common.base.Verify;
import io.serac.benchmarks.data.ManyFiles;
import io.serac.benchmarks.data.TpchData;
import io.serac.benchmarks.report.Figure;
import io.serac.benchmarks.run.Lake;
import io.serac.benchmarks.run.Meter;
import io.serac.benchmarks.run.Run;

/** Statements over very many files, which must fit in a 2 GB heap. */
public final class SmallHeap {
  private SmallHeap() {}

  public static void run(Run run) {
    load(run, "sorted", false);
    load(run, "fanned_out", true);
    plan(run);
  }

  /** Every task gets its partitions' rows in no order, which is the worst case for fan-out. */
  private static void load(Run run, String table, boolean fansOut) {
    Lake lake = run.lake("partitions");
    int partitions = run.settings().scaled(5000);
    String source = TpchData.view(run, "lineitem");
    String definition =
        "PARTITIONED BY (shard) TBLPROPERTIES ('write.spark.fanout.enabled' = '%s') AS SELECT *, pmod(l_partkey, %s) shard FROM %s"
            .formatted(fansOut, partitions, source);
    String workload =
        "Load into " + Figure.count(partitions) + " partitions" + (fansOut ? " with fan-out" : "");
    run.meter()
        .record(Figure.seconds(workload, Meter.seconds(() -> lake.create(table, definition))));
    long files = lake.number("SELECT count(*) FROM " + lake.name() + ".db." + table + ".files");
    run.meter()
        .record(Figure.factor(workload + ": files / partitions", (double) files / partitions));
    expect(lake, "SELECT count(*) FROM " + table, lake.number("SELECT count(*) FROM " + source));
  }

  private static void plan(Run run) {
    Lake lake = ManyFiles.use(run);
    int files = ManyFiles.count(run.settings());
    String among = Figure.count(files) + " files";
    time(
        run,
        "Find a row among " + among,
        () -> expect(lake, "SELECT c1 FROM " + ManyFiles.TABLE + " WHERE c0 = 7", 7));
    time(
        run,
        "Count the rows of " + among,
        () ->
            expect(
                lake,
                "SELECT count(*) FROM " + ManyFiles.TABLE,
                (long) files * ManyFiles.ROWS_PER_FILE));
    // The files do not exist, so their tasks are made but not run.
    time(
        run,
        "Plan the tasks of a scan of " + among,
        () -> {
          int tasks = run.spark().table(ManyFiles.TABLE).rdd().getNumPartitions();
          Verify.verify(tasks >= files - 1, "%s tasks cannot read %s", tasks, among);
        });
  }

  private static void time(Run run, String workload, Runnable statement) {
    run.meter().record(Figure.seconds(workload, Meter.seconds(statement)));
  }

  private static void expect(Lake lake, String query, long expected) {
    long found = lake.number(query);
    Verify.verify(found == expected, "%s gave %s in place of %s", query, found, expected);
  }
}
