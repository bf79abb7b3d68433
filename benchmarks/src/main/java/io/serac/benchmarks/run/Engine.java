package io.serac.benchmarks.run;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** A table layer, as the settings that its users give to Spark. */
public enum Engine {
  SERAC("Serac", "io.serac.spark.extensions.SeracExtensions", "io.serac.spark.SeracCatalog"),
  ICEBERG(
      "Iceberg",
      "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
      "org.apache.iceberg.spark.SparkCatalog"),
  DELTA(
      "Delta Lake",
      "io.delta.sql.DeltaSparkSessionExtension",
      "org.apache.spark.sql.delta.catalog.DeltaCatalog");

  private final String title;
  private final String extensions;
  private final String catalogClass;

  Engine(String title, String extensions, String catalogClass) {
    this.title = title;
    this.extensions = extensions;
    this.catalogClass = catalogClass;
  }

  static Engine named(String label) {
    return Stream.of(values())
        .filter(engine -> engine.label().equals(label))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "The engines are serac, iceberg and delta, not " + label + "."));
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String title() {
    return title;
  }

  String catalogClass() {
    return catalogClass;
  }

  public boolean writesIceberg() {
    return this != DELTA;
  }

  public List<Path> jars(Settings settings) {
    return this == SERAC
        ? Settings.jarsIn(settings.seracFolder(), "serac-spark-runtime.*(?<!-sources|-javadoc)")
        : settings.jars(label());
  }

  public String version(Settings settings) {
    return jars(settings).get(0).toString().replaceFirst(".*-(\\d.*)\\.jar", "$1");
  }

  /** The table properties with which DELETE, UPDATE and MERGE write deletion vectors. */
  public String deletionVectors() {
    return writesIceberg()
        ? """
          'format-version' = '3', 'write.delete.mode' = 'merge-on-read',
          'write.update.mode' = 'merge-on-read', 'write.merge.mode' = 'merge-on-read'
          """
        : "'delta.enableDeletionVectors' = 'true'";
  }

  public SparkSession start() {
    SparkSession.Builder builder =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.sql.extensions", extensions)
            .config("spark.sql.shuffle.partitions", 4)
            .config("spark.sql.parquet.compression.codec", "zstd")
            .config("spark.sql.warehouse.dir", Run.folder("spark").toString());
    if (!writesIceberg()) {
      builder.config("spark.sql.catalog.spark_catalog", catalogClass);
    }
    Minio.sparkSettings().forEach(builder::config);
    return builder.getOrCreate();
  }
}
