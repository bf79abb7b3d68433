package io.serac.examples;

import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeoutException;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;

/**
 * Mirrors a database table from its Debezium-style change log, and keeps a derived table current
 * from the mirror's change feed. The log comes from files here; a Kafka source has the same JSON.
 */
public final class Mirror {
  private static final String CUSTOMER = "STRUCT<id: BIGINT, name: STRING, country: STRING>";
  private static final String EVENT =
      "op STRING, before %1$s, after %1$s, source STRUCT<lsn: BIGINT>".formatted(CUSTOMER);

  private static final String CUSTOMERS =
      """
      CREATE TABLE lake.shop.customers (id BIGINT, name STRING, country STRING, lsn BIGINT, deleted BOOLEAN, PRIMARY KEY (id))
      TBLPROPERTIES ('serac.upsert.enabled' = 'true', 'serac.upsert.order-by' = 'lsn', 'serac.upsert.delete-column' = 'deleted')""";

  private static final String ADD_UP =
      """
      MERGE INTO lake.shop.countries t
      USING (SELECT country, sum(if(_change_type = 'INSERT', 1, -1)) customers FROM changes GROUP BY country) s
      ON t.country <=> s.country
      WHEN MATCHED AND t.customers + s.customers = 0 THEN DELETE
      WHEN MATCHED THEN UPDATE SET customers = t.customers + s.customers
      WHEN NOT MATCHED AND s.customers > 0 THEN INSERT *""";

  /** The second delivery repeats an event, and has an update that was overtaken by its delete. */
  private static final List<String> DELIVERIES =
      List.of(
          """
          {"op": "c", "after": {"id": 1, "name": "first", "country": "NL"}, "source": {"lsn": 10}}
          {"op": "c", "after": {"id": 2, "name": "second", "country": "NL"}, "source": {"lsn": 11}}
          {"op": "c", "after": {"id": 3, "name": "third", "country": "PE"}, "source": {"lsn": 12}}
          {"op": "d", "before": {"id": 3}, "source": {"lsn": 14}}
          """,
          """
          {"op": "u", "after": {"id": 3, "name": "renamed", "country": "PE"}, "source": {"lsn": 13}}
          {"op": "u", "after": {"id": 2, "name": "second", "country": "JP"}, "source": {"lsn": 15}}
          {"op": "c", "after": {"id": 2, "name": "second", "country": "NL"}, "source": {"lsn": 11}}
          """);

  private final SparkSession spark;
  private final Path folder;

  private Mirror(SparkSession spark, Path folder) {
    this.spark = spark;
    this.folder = folder;
  }

  /** The argument is a folder, in which each run makes a new one. */
  public static void main(String[] args) throws Exception {
    run(
        Files.createTempDirectory(
            Files.createDirectories(Path.of(args[0]).toAbsolutePath()), "mirror"),
        System.out);
  }

  static void run(Path folder, PrintStream out) throws Exception {
    SparkSession spark = Sessions.onLake("Serac mirror", folder.resolve("lake"));
    try {
      spark.sql("CREATE NAMESPACE lake.shop");
      spark.sql(CUSTOMERS);
      spark.sql("CREATE TABLE lake.shop.countries (country STRING, customers BIGINT)");
      Mirror mirror = new Mirror(spark, folder);
      for (int delivery = 0; delivery < DELIVERIES.size(); delivery++) {
        Files.writeString(
            Files.createDirectories(folder.resolve("log")).resolve(delivery + ".json"),
            DELIVERIES.get(delivery));
        mirror.applyLog();
        mirror.updateCountries();
        out.printf(Locale.ROOT, "== After delivery %d%n", delivery + 1);
        out.println(
            spark
                .sql("SELECT id, name, country FROM lake.shop.customers ORDER BY id")
                .collectAsList());
        out.println(
            spark.sql("SELECT * FROM lake.shop.countries ORDER BY country").collectAsList());
      }
    } finally {
      spark.stop();
    }
  }

  private void applyLog() throws TimeoutException, StreamingQueryException {
    Dataset<Row> rows =
        spark
            .readStream()
            .schema(EVENT)
            .json(folder.resolve("log").toString())
            .selectExpr(
                "coalesce(after.id, before.id) id",
                "after.name",
                "after.country",
                "source.lsn",
                "op = 'd' deleted");
    catchingUp(rows, "customers").toTable("lake.shop.customers").awaitTermination();
  }

  /** Adding is not idempotent, so each batch names its MERGE, and a replay is skipped. */
  private void updateCountries() throws TimeoutException, StreamingQueryException {
    VoidFunction2<Dataset<Row>, Long> addUp =
        (changes, batchId) -> {
          changes.createOrReplaceTempView("changes");
          changes.sparkSession().conf().set("spark.serac.txnAppId", "countries");
          changes.sparkSession().conf().set("spark.serac.txnVersion", batchId);
          changes.sparkSession().sql(ADD_UP);
        };
    Dataset<Row> feed =
        spark.readStream().option("consumer-id", "countries").table("lake.shop.customers.changes");
    catchingUp(feed, "countries").foreachBatch(addUp).start().awaitTermination();
  }

  /** Without this trigger, the stream would keep running. */
  private DataStreamWriter<Row> catchingUp(Dataset<Row> rows, String name) {
    return rows.writeStream()
        .trigger(Trigger.AvailableNow())
        .option("checkpointLocation", folder.resolve("checkpoints").resolve(name).toString());
  }
}
