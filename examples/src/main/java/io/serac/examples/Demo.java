package io.serac.examples;

import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** Loads TPC-H's {@code lineitem}, queries it, changes it, and travels back in time. */
public final class Demo {
  private static final String Q1 =
      """
      SELECT l_returnflag, l_linestatus, sum(l_quantity) sum_qty, sum(l_extendedprice) sum_base_price,
        sum(l_extendedprice * (1 - l_discount)) sum_disc_price,
        sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)) sum_charge, avg(l_quantity) avg_qty,
        avg(l_extendedprice) avg_price, avg(l_discount) avg_disc, count(*) count_order
      FROM lineitem WHERE l_shipdate <= DATE '1998-12-01' - INTERVAL 90 DAYS
      GROUP BY l_returnflag, l_linestatus ORDER BY l_returnflag, l_linestatus""";
  private static final String Q6 =
      """
      SELECT sum(l_extendedprice * l_discount) revenue FROM lineitem
      WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01'
        AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24""";
  private static final String CHANGES =
      """
      CREATE OR REPLACE TEMPORARY VIEW changes AS
      SELECT * EXCEPT (l_linenumber, l_note), l_linenumber + shift l_linenumber, 'revised' l_note
      FROM lineitem, VALUES (0), (100) AS copies(shift)
      WHERE l_shipdate = DATE '1995-06-17'""";
  private static final String MERGE =
      """
      MERGE INTO lineitem t USING changes s
      ON t.l_orderkey = s.l_orderkey AND t.l_linenumber = s.l_linenumber
      WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *""";

  private final SparkSession spark;
  private final PrintStream out;

  private Demo(SparkSession spark, PrintStream out) {
    this.spark = spark;
    this.out = out;
  }

  /** Arguments: the warehouse folder, and TPC-H's scale factor. */
  public static void main(String[] args) {
    run(Path.of(args[0]), Double.parseDouble(args[1]), System.out);
  }

  static void run(Path warehouse, double scale, PrintStream out) {
    SparkSession spark = Sessions.onLake("Serac demo", warehouse);
    try {
      new Demo(spark, out).tour(scale);
    } finally {
      spark.stop();
    }
  }

  private void tour(double scale) {
    spark.sql("CREATE NAMESPACE IF NOT EXISTS lake.tpch");
    spark.sql("USE lake.tpch");
    spark.sql("DROP TABLE IF EXISTS lineitem PURGE");
    Lineitems.generate(spark, scale).createOrReplaceTempView("generated");

    step(
        "Load",
        "CREATE TABLE lineitem PARTITIONED BY (months(l_shipdate)) AS SELECT * FROM generated");
    show(
        "SELECT sum(record_count) rows, count(*) files, sum(file_size_in_bytes) bytes FROM lake.tpch.lineitem.files");
    long first = spark.table("lake.tpch.lineitem.history").first().<Long>getAs("snapshot_id");

    query("TPC-H Q1", Q1);
    query("TPC-H Q6", Q6);

    step(
        "Rename a column; no file is rewritten",
        "ALTER TABLE lineitem RENAME COLUMN l_comment TO l_note");

    spark.sql(CHANGES);
    step("Merge a batch that revises one day's lines and adds as many", MERGE);
    show("SELECT count(*) rows, count_if(l_note = 'revised') revised FROM lineitem");

    query(
        "Travel back to the first snapshot, which has its old column name",
        "SELECT count(*) rows, count_if(l_comment = 'revised') revised FROM lineitem VERSION AS OF "
            + first);

    heading("History");
    show(
        """
        SELECT made_current_at, snapshot_id, operation, summary['added-data-files'] added_files,
          summary['deleted-data-files'] removed_files, summary['total-records'] total_rows
        FROM lake.tpch.lineitem.history JOIN lake.tpch.lineitem.snapshots USING (snapshot_id)
        ORDER BY made_current_at""");
  }

  private void step(String title, String sql) {
    heading(title);
    out.println(sql);
    spark.sql(sql);
  }

  private void query(String title, String sql) {
    heading(title);
    out.println(sql);
    Dataset<Row> result = spark.sql(sql);
    List<Row> rows = result.collectAsList();
    print(spark.createDataFrame(rows, result.schema()));
    SparkPlan scan = result.queryExecution().executedPlan().collectLeaves().head();
    SQLMetric scanned = scan.longMetric("filesScanned");
    SQLMetric skipped = scan.longMetric("filesSkipped");
    out.printf(Locale.ROOT, "Scanned %d files and skipped %d.%n", scanned.value(), skipped.value());
  }

  private void show(String sql) {
    print(spark.sql(sql));
  }

  private void print(Dataset<Row> result) {
    out.print(((org.apache.spark.sql.classic.Dataset<Row>) result).showString(20, 0, false));
  }

  private void heading(String title) {
    out.printf(Locale.ROOT, "%n== %s%n", title);
  }
}
