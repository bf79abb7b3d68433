package io.serac.benchmarks.workload;

import io.serac.benchmarks.data.TpchData;
import io.serac.benchmarks.report.Figure;
import io.serac.benchmarks.run.Lake;
import io.serac.benchmarks.run.Meter;
import io.serac.benchmarks.run.Run;
import io.serac.benchmarks.run.Settings;
import java.io.IOException;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** DELETE, UPDATE and MERGE on {@code lineitem}: by copy-on-write, and then by merge-on-read. */
public final class RowChanges {
  private static final String HASH = Lake.hashOf("lineitem");

  private final Run run;
  private final Lake lake;
  private final Meter meter;
  private final Settings settings;
  private final String source;

  public RowChanges(Run run) {
    this.run = run;
    this.lake = run.lake(Tpch.LAKE);
    this.meter = run.meter();
    this.settings = run.settings();
    this.source = TpchData.view(run, "lineitem");
  }

  public void run() throws IOException {
    lake.create("lineitem", "AS SELECT * FROM " + source);
    stage("scattered", "true", 100);
    stage("recent", TpchData.newest(settings, 2), settings.scaled(120));
    copyOnWrite();
    lake.restore("lineitem");
    lake.sql("ALTER TABLE lineitem SET TBLPROPERTIES (" + run.engine().deletionVectors() + ")");
    mergeOnRead();
  }

  private void copyOnWrite() {
    lake.create("sample", "AS SELECT * FROM " + source + " WHERE " + TpchData.newest(settings, 5));
    meter.repeat(
        i -> {
          lake.sql("UPDATE sample SET l_shipmode = 'RAIL' WHERE l_partkey % 1000 = " + i);
          merge("sample", "recent", 0);
        });
    IntConsumer update =
        i ->
            lake.sql(
                "UPDATE lineitem SET l_shipmode = 'RAIL' WHERE l_orderkey = "
                    + TpchData.orderKey(settings, i));
    meter.record(
        Figure.seconds(
            "Copy-on-write: UPDATE one order", Meter.median(0, settings.repetitions(), update)));
    double merge = Meter.median(0, settings.repetitions(), i -> merge("lineitem", "recent", i));
    meter.record(
        Figure.seconds("Copy-on-write: MERGE about 1,000 recent rows", merge)
            .answering(lake.sql(HASH)));
  }

  private void mergeOnRead() throws IOException {
    meter.record(
        light(
            "DELETE a scattered 1%",
            i -> lake.sql("DELETE FROM lineitem WHERE l_partkey % 100 = " + i)));
    String q6 = Tpch.query(6);
    meter.query("Merge-on-read: hash of all columns after that", i -> lake.sql(HASH));
    meter.query("Merge-on-read: TPC-H Q6 after that", i -> lake.sql(q6));
    meter.record(light("MERGE a scattered 1%", i -> merge("lineitem", "scattered", i)));
    meter.record(
        light("MERGE about 1,000 recent rows", i -> merge("lineitem", "recent", i))
            .answering(lake.sql(HASH)));
  }

  private Figure light(String workload, IntConsumer change) {
    return Figure.seconds(
        "Merge-on-read: " + workload, Meter.median(1, settings.lightRepetitions(), change));
  }

  /**
   * Makes a view of changes for each run, in one pass over the source. Each updates another share
   * of the orders that meet the condition, and adds a line to them.
   */
  private void stage(String name, String condition, int shares) {
    int runs = 1 + settings.lightRepetitions();
    String folder = Run.folder(name).toString();
    run.spark()
        .sql(
            """
            SELECT * EXCEPT (l_linenumber, l_tax), l_linenumber + added l_linenumber,
              CAST(l_tax + 1 AS DECIMAL(12,2)) l_tax, pmod(xxhash64(l_orderkey), %s) batch
            FROM %s LATERAL VIEW explode(IF(l_linenumber = 1, array(0, 10), array(0))) AS added
            WHERE %s
            """
                .formatted(Math.max(runs, shares), source, condition))
        .drop("added")
        .where("batch < " + runs)
        .write()
        .partitionBy("batch")
        .parquet(folder);
    IntStream.range(0, runs)
        .forEach(
            i ->
                run.spark()
                    .read()
                    .parquet(folder + "/batch=" + i)
                    .createOrReplaceTempView(name + i));
  }

  private void merge(String table, String changes, int batch) {
    lake.sql(
        """
        MERGE INTO %s t USING %s s ON t.l_orderkey = s.l_orderkey AND t.l_linenumber = s.l_linenumber
        WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *
        """
            .formatted(table, changes + batch));
  }
}
