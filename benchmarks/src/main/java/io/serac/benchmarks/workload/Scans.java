package io.serac.benchmarks.workload;

import io.serac.benchmarks.data.TpchData;
import io.serac.benchmarks.report.Figure;
import io.serac.benchmarks.run.Lake;
import io.serac.benchmarks.run.Meter;
import io.serac.benchmarks.run.Run;
import io.serac.benchmarks.run.Settings;
import java.io.IOException;

/** Loads {@code lineitem} and reads it. */
public final class Scans {
  private Scans() {}

  public static void run(Run run, Lake lake) throws IOException {
    Meter meter = run.meter();
    Settings settings = run.settings();
    String source = TpchData.view(run, "lineitem");
    String all = "AS SELECT * FROM " + source;
    meter.repeat(i -> lake.create("rehearsal" + i, all + " WHERE " + TpchData.newest(settings, 5)));
    meter.record(
        Figure.seconds(
            "Load",
            Meter.median(
                0,
                settings.repetitions(),
                i -> lake.create(i == 0 ? "lineitem" : "again" + i, all))));
    meter.record(Figure.megabytes("Size of the table", lake.megabytes("lineitem")));

    String hash = Lake.hashOf("lineitem");
    String q1 = Tpch.query(1);
    String q6 = Tpch.query(6);
    meter.query("Hash of all columns", i -> lake.sql(hash));
    meter.query("TPC-H Q1", i -> lake.sql(q1));
    meter.query("TPC-H Q6", i -> lake.sql(q6));
    meter.query(
        "Rows of one part, scattered",
        i -> lake.sql(hash + " WHERE l_partkey = " + (500 + 11 * i)));
    meter.query(
        "Rows of one order, clustered",
        i -> lake.sql(hash + " WHERE l_orderkey = " + TpchData.orderKey(settings, i)));

    lake.create(
        "nested",
        """
        AS SELECT l_orderkey, struct(l_shipmode, l_receiptdate, l_extendedprice) delivery,
          array(l_partkey, l_suppkey) ids, map(l_linestatus, l_linenumber) lines
        FROM %s
        """
            .formatted(source));
    meter.query(
        "Aggregates of a struct, an array and a map",
        i ->
            lake.sql(
                "SELECT min(delivery.l_receiptdate), sum(delivery.l_extendedprice), sum(ids[0]), sum(lines['F']) FROM nested"));
  }
}
