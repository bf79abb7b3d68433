package io.serac.benchmarks.workload;

import com.google.common.base.Verify;
import io.serac.benchmarks.report.Figure;
import io.serac.benchmarks.run.Lake;
import io.serac.benchmarks.run.Meter;
import io.serac.benchmarks.run.Run;
import java.io.IOException;
import java.util.stream.IntStream;

/** A keyed table that takes many small upserts, and that nobody maintains. */
public final class Upkeep {
  private static final int BATCH_ROWS = 100;

  private Upkeep() {}

  public static void run(Run run) throws IOException {
    Lake lake = run.lake("upkeep");
    Meter meter = run.meter();
    Accounts accounts = Accounts.keyed(lake, "worn", run.settings().scaled(1_000_000));
    lake.sql("ALTER TABLE worn SET TBLPROPERTIES ('history.expire.max-snapshot-age-ms' = '5000')");
    int fifth = run.settings().upserts() / 5;
    for (int part = 0; part < 5; part++) {
      double mean =
          IntStream.range(0, fifth)
              .mapToDouble(i -> accounts.upsert(BATCH_ROWS))
              .average()
              .orElseThrow();
      String last = Figure.count(accounts.batches());
      meter.record(Figure.seconds("Mean of upserts " + (part * fifth + 1) + " to " + last, mean));
      double index = lake.megabytes("worn/metadata/serac-index");
      meter.record(
          Figure.megabytes(
              "Metadata after upsert " + last, lake.megabytes("worn/metadata") - index));
      meter.record(Figure.megabytes("Record index after upsert " + last, index));
    }
    accounts.checkRowCount();

    lake.create("fresh", "AS SELECT * FROM worn");
    String scanWorn = Lake.hashOf("worn");
    String scanFresh = Lake.hashOf("fresh");
    meter.repeat(
        i -> Verify.verify(lake.sql(scanWorn).equals(lake.sql(scanFresh)), "The copy differs"));
    double worn = meter.query("Hash of all columns", i -> lake.sql(scanWorn));
    double fresh = meter.query("The same in a fresh copy", i -> lake.sql(scanFresh));
    meter.record(Figure.factor("Table / fresh copy", worn / fresh));
  }
}
