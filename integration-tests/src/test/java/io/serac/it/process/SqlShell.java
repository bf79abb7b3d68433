package io.serac.it.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import io.serac.it.process.Reply.Outcome;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** A Spark application that runs each line of its input, and answers with a {@link Reply}. */
public final class SqlShell {
  private SqlShell() {}

  /** Spark's settings for a shell whose current namespace is {@code db} in this warehouse. */
  public static Map<String, String> settings(Path warehouse) {
    return Map.of(
        "spark.driver.host", "127.0.0.1",
        "spark.driver.bindAddress", "127.0.0.1",
        "spark.ui.enabled", "false",
        "spark.sql.shuffle.partitions", "2",
        "spark.sql.extensions", "io.serac.spark.extensions.SeracExtensions",
        "spark.sql.defaultCatalog", "lake",
        "spark.sql.catalog.lake", "io.serac.spark.SeracCatalog",
        "spark.sql.catalog.lake.type", "filesystem",
        "spark.sql.catalog.lake.default-namespace", "db",
        "spark.sql.catalog.lake.warehouse", warehouse.toString());
  }

  public static void main(String[] args) {
    PrintStream replies = System.out;
    System.setOut(System.err);
    SparkSession spark = SparkSession.builder().getOrCreate();
    new BufferedReader(new InputStreamReader(System.in, UTF_8))
        .lines()
        .forEach(sql -> replies.println(run(spark, sql).encode()));
    spark.stop();
  }

  private static Reply run(SparkSession spark, String sql) {
    try {
      return new Reply(
          Outcome.DONE,
          spark.sql(sql).collectAsList().stream().map(row -> row.mkString("|")).toList());
    } catch (Exception | LinkageError e) {
      return new Reply(Outcome.FAILED, Throwables.getStackTraceAsString(e).lines().toList());
    }
  }
}
