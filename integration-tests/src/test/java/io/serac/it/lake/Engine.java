package io.serac.it.lake;

import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** An implementation of the table format. */
public enum Engine {
  SERAC("io.serac.spark.SeracCatalog", Map.of("type", "filesystem")),
  ICEBERG(
      SharedSpark.WITHOUT_ICEBERG
          ? AbsentCatalog.class.getName()
          : "org.apache.iceberg.spark.SparkCatalog",
      Map.of("type", "hadoop", "cache-enabled", "false"));

  private final String catalogClass;
  private final Map<String, String> options;

  Engine(String catalogClass, Map<String, String> options) {
    this.catalogClass = catalogClass;
    this.options = options;
  }

  /** The name of its catalog in SQL. */
  public String catalog() {
    return name().toLowerCase(Locale.ROOT);
  }

  void register(SparkSession spark, Map<String, String> sharedOptions) {
    String prefix = "spark.sql.catalog." + catalog();
    spark.conf().set(prefix, catalogClass);
    options.forEach((key, value) -> spark.conf().set(prefix + "." + key, value));
    sharedOptions.forEach((key, value) -> spark.conf().set(prefix + "." + key, value));
  }
}
