package io.serac.benchmarks.workload;

import io.serac.benchmarks.data.Input;
import io.serac.benchmarks.data.TpchData;
import io.serac.benchmarks.report.Figure;
import io.serac.benchmarks.run.Lake;
import io.serac.benchmarks.run.Meter;
import io.serac.benchmarks.run.Run;
import io.serac.benchmarks.run.Settings;
import java.util.stream.IntStream;

/** Procedures that go through many small files. */
public final class Maintenance {
  private Maintenance() {}

  public static void run(Run run) {
    Lake lake = run.lake("maintenance");
    compact(run, lake);
    if (run.engine().writesIceberg()) {
      snapshot(run, lake);
    }
  }

  private static void compact(Run run, Lake lake) {
    Settings settings = run.settings();
    String source = TpchData.view(run, "lineitem");
    String scatter = "AS SELECT /*+ REPARTITION(%s) */ * FROM " + source + " WHERE %s";
    lake.create(
        "rehearsal",
        scatter.formatted(Math.max(10, settings.scaled(50)), TpchData.newest(settings, 3)));
    lake.compact("rehearsal");

    int files = Math.max(10, settings.scaled(500));
    IntStream.range(0, settings.repetitions())
        .forEach(
            i -> lake.create("small" + i, scatter.formatted(files, TpchData.newest(settings, 33))));
    double seconds = Meter.median(0, settings.repetitions(), i -> lake.compact("small" + i));
    run.meter()
        .record(
            Figure.seconds("Compact " + Figure.count(files) + " files", seconds)
                .answering(lake.sql(Lake.hashOf("small0"))));
  }

  private static void snapshot(Run run, Lake lake) {
    Settings settings = run.settings();
    String source = "spark_catalog.default.notes";
    lake.sql(
        "CREATE TABLE %s (id BIGINT, note STRING, day INT) USING parquet PARTITIONED BY (day) LOCATION %s"
            .formatted(source, Lake.literal(Input.HIVE_FOLDERS.folder(settings).toString())));
    lake.sql("MSCK REPAIR TABLE " + source);
    double seconds =
        Meter.median(
            1,
            settings.repetitions(),
            i -> lake.call("snapshot('%s', '%s.db.imported%s')".formatted(source, lake.name(), i)));
    run.meter()
        .record(
            Figure.seconds(
                    "Import " + Figure.count(Input.hiveFiles(settings)) + " files with `snapshot`",
                    seconds)
                .answering(lake.sql("SELECT count(*), max(id), max(day) FROM imported0")));
  }
}
