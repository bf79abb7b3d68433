package io.serac.benchmarks.workload;

import io.serac.benchmarks.data.ManyFiles;
import io.serac.benchmarks.report.Figure;
import io.serac.benchmarks.run.Lake;
import io.serac.benchmarks.run.Meter;
import io.serac.benchmarks.run.Run;

/** Statements whose cost lies in metadata, not in rows. */
public final class Metadata {
  private Metadata() {}

  public static void run(Run run) {
    Lake lake = run.lake("metadata");
    commit(run, lake);
    if (run.engine().writesIceberg()) {
      expire(run, lake);
      plan(run);
    }
  }

  public static void commit(Run run, Lake lake) {
    int commits = run.settings().commits();
    createLog(lake, "log");
    double seconds =
        Meter.median(commits, commits * run.settings().repetitions(), i -> append(lake, "log", i));
    run.meter()
        .record(Figure.seconds("INSERT one row", seconds).answering(lake.sql(Lake.hashOf("log"))));
  }

  static void createLog(Lake lake, String table) {
    lake.create(table, "AS SELECT -1L id, 'created' event");
  }

  static void append(Lake lake, String table, int id) {
    lake.sql("INSERT INTO " + table + " VALUES (" + id + ", 'appended')");
  }

  static void expireAllBut(Lake lake, String table, long kept) {
    lake.call(
        "expire_snapshots(table => 'db.%s', older_than => TIMESTAMP '9999-01-01', retain_last => %s)"
            .formatted(table, kept));
  }

  private static void expire(Run run, Lake lake) {
    String count = "SELECT count(*) FROM " + lake.name() + ".db.log.snapshots";
    long snapshots = lake.number(count);
    int runs = run.settings().lightRepetitions();
    long step = snapshots / (runs + 2);
    double seconds =
        Meter.median(1, runs, i -> expireAllBut(lake, "log", snapshots - (i + 1) * step));
    run.meter()
        .record(
            Figure.seconds("Expire " + step + " snapshots", seconds).answering(lake.sql(count)));
  }

  private static void plan(Run run) {
    Lake lake = ManyFiles.use(run);
    String workload =
        "Find a row among " + Figure.count(ManyFiles.count(run.settings())) + " files";
    String query = "SELECT c1 FROM " + ManyFiles.TABLE + " WHERE c0 = ";
    run.meter().once(workload + ", first time", () -> lake.sql(query + 999));
    run.meter().query(workload + ", again", i -> lake.sql(query + i));
  }
}
