package io.serac.examples;

import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** Spark as the examples run it. */
final class Sessions {
  private Sessions() {}

  /** A local session whose catalog {@code lake} is a folder. */
  static SparkSession onLake(String name, Path warehouse) {
    return SparkSession.builder()
        .appName(name)
        .master("local[*]")
        .config("spark.sql.extensions", "io.serac.spark.extensions.SeracExtensions")
        .config("spark.sql.catalog.lake", "io.serac.spark.SeracCatalog")
        .config("spark.sql.catalog.lake.type", "filesystem")
        .config("spark.sql.catalog.lake.warehouse", warehouse.toAbsolutePath().toString())
        .config("spark.sql.warehouse.dir", warehouse.toAbsolutePath().toString())
        .config("spark.sql.shuffle.partitions", 8)
        // Without adaptive execution, a scan and its metrics are a leaf of the plan.
        .config("spark.sql.adaptive.enabled", false)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .getOrCreate();
  }
}
