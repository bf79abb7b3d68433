package io.serac.it.compatibility;

import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** For tests whose extensions differ from the shared session's. They must run one at a time. */
final class OwnSpark {
  private OwnSpark() {}

  /** With the Serac catalog {@code lake}, which Spark opens when a statement first names it. */
  static SparkSession.Builder in(Path folder) {
    return SparkSession.builder()
        .master("local[1]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.shuffle.partitions", 1)
        .config("spark.sql.warehouse.dir", folder.resolve("spark").toString())
        .config("spark.sql.catalog.lake", "io.serac.spark.SeracCatalog")
        .config("spark.sql.catalog.lake.type", "filesystem")
        .config("spark.sql.catalog.lake.warehouse", folder.resolve("lake").toString());
  }
}
