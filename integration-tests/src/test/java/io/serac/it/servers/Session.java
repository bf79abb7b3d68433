package io.serac.it.servers;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** The active session, for tests whose catalogs are not on a local folder. */
public record Session(SparkSession spark) {
  private static final String ICEBERG = "org.apache.iceberg.spark.SparkCatalog";

  public static Session active() {
    return new Session(SparkSession.active());
  }

  /** Adds a catalog of Serac's. The options are over those in {@code access}. */
  void addSerac(String name, Map<String, String> access, Map<String, String> options) {
    addSerac(name, access);
    addSerac(name, options);
  }

  public void addSerac(String name, Map<String, String> options) {
    add(name, "io.serac.spark.SeracCatalog", options, "");
  }

  /** Adds Iceberg's Hadoop catalog, as {@code iceberg}. */
  void addIceberg(String warehouse, Map<String, String> hadoop) {
    addPeer("iceberg", Map.of("type", "hadoop", "warehouse", warehouse));
    add("iceberg", ICEBERG, hadoop, "hadoop.");
  }

  /** Adds any catalog of Iceberg's. */
  public void addPeer(String name, Map<String, String> options) {
    add(name, ICEBERG, Map.of("cache-enabled", "false"), "");
    add(name, ICEBERG, options, "");
  }

  public void run(String... statements) {
    Stream.of(statements).forEach(spark::sql);
  }

  /** Each row as its cells joined by bars, sorted. */
  public List<String> rows(String query) {
    return spark.sql(query).collectAsList().stream()
        .map(row -> row.mkString("|"))
        .sorted()
        .toList();
  }

  private void add(String name, String type, Map<String, String> options, String prefix) {
    spark.conf().set("spark.sql.catalog." + name, type);
    options.forEach(
        (key, value) -> spark.conf().set("spark.sql.catalog." + name + "." + prefix + key, value));
  }
}
