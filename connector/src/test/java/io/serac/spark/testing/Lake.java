package io.serac.spark.testing;

import com.google.common.collect.Maps;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.table.SeracTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import scala.jdk.javaapi.CollectionConverters;

/** A fresh session whose current namespace is {@code lake.db}, in a Serac catalog on a folder. */
public record Lake(SparkSession spark, Path warehouse) {

  public static Lake in(Path warehouse) {
    SparkSession spark = SharedSpark.newSession();
    spark.conf().set("spark.sql.catalog.lake", "io.serac.spark.SeracCatalog");
    spark.conf().set("spark.sql.catalog.lake.type", "filesystem");
    spark.conf().set("spark.sql.catalog.lake.warehouse", warehouse.toString());
    // So that a plan's scans are its leaves.
    spark.conf().set("spark.sql.adaptive.enabled", false);
    Lake lake = new Lake(spark, warehouse);
    lake.run("CREATE NAMESPACE lake.db", "USE lake.db");
    return lake;
  }

  public void run(String... statements) {
    Stream.of(statements).forEach(spark::sql);
  }

  /** Each row as its cells joined by bars. */
  public List<String> rows(String query) {
    return spark.sql(query).collectAsList().stream().map(row -> row.mkString("|")).toList();
  }

  /** Plans a statement on the table as it is now, to be run later. */
  public Runnable prepare(String statement) throws Exception {
    SparkPlan plan =
        spark
            .sessionState()
            .executePlan(
                spark.sessionState().sqlParser().parsePlan(statement), CommandExecutionMode.SKIP())
            .executedPlan();
    return plan::executeCollect;
  }

  /** Runs a query, and returns the metrics of its scan of a table. */
  public Map<String, Long> scanMetrics(String query, String table) {
    Dataset<Row> result = spark.sql(query);
    result.collectAsList();
    for (SparkPlan leaf :
        CollectionConverters.asJava(result.queryExecution().executedPlan().collectLeaves())) {
      if (leaf instanceof BatchScanExec scan && scan.table().name().equals("lake.db." + table)) {
        return Maps.transformValues(
            CollectionConverters.asJava(scan.metrics()), metric -> metric.value());
      }
    }
    throw new AssertionError("The plan has no scan of " + table);
  }

  public String plan(String query) {
    return spark.sql(query).queryExecution().executedPlan().toString();
  }

  public LoadedTable table(String name) throws Exception {
    TableCatalog catalog = (TableCatalog) spark.sessionState().catalogManager().catalog("lake");
    return ((SeracTable) catalog.loadTable(Identifier.of(new String[] {"db"}, name))).loaded();
  }

  /** Every file in the warehouse. */
  public List<Path> files() throws IOException {
    try (Stream<Path> paths = Files.walk(warehouse)) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
