package io.serac.benchmarks.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.serac.benchmarks.data.TpchData;
import io.serac.benchmarks.report.Figure;
import io.serac.benchmarks.run.Lake;
import io.serac.benchmarks.run.Meter;
import io.serac.benchmarks.run.Run;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The 22 queries of TPC-H, whose texts come with the generator. */
public final class Tpch {
  /** Where the groups that read TPC-H's tables keep them. */
  public static final String LAKE = "tpch";

  private Tpch() {}

  public static void run(Run run) throws IOException {
    Lake lake = run.lake(LAKE);
    for (TpchTable<?> table : TpchTable.getTables()) {
      String name = table.getTableName();
      lake.create(name, "AS SELECT * FROM " + TpchData.view(run, name));
      lake.sql(Lake.hashOf("(SELECT * FROM " + name + " LIMIT 100000)"));
    }
    double total = 0;
    for (int number = 1; number <= 22; number++) {
      String query = query(number);
      List<List<String>> answers = new ArrayList<>();
      double seconds =
          Meter.median(0, run.settings().repetitions(), i -> answers.add(lake.sql(query)));
      run.meter()
          .record(Figure.seconds("Q" + number, seconds).answering(answers.get(0)).asDetail());
      total += seconds;
    }
    run.meter().record(Figure.seconds("All 22 queries", total));
  }

  /** The texts are in Trino's dialect, and Q15 starts with a view. */
  static String query(int number) throws IOException {
    return Resources.toString(
            Resources.getResource(TpchTable.class, "queries/q" + number + ".sql"), UTF_8)
        .replaceAll("--.*", "")
        .replaceAll("decimal '([\\d.]+)'", "$1")
        .replaceFirst("CREATE OR REPLACE VIEW (\\w+) AS([^;]+);", "WITH $1 AS ($2)");
  }
}
