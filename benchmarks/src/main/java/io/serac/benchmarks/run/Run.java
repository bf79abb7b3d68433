package io.serac.benchmarks.run;

import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** One group's run on one engine. */
public record Run(SparkSession spark, Engine engine, Settings settings, Meter meter) {
  /** A local folder that lasts as long as this JVM. */
  public static Path folder(String name) {
    return Path.of(System.getProperty("java.io.tmpdir"), name);
  }

  public Lake lake(String name) {
    return Lake.use(spark, engine, name, folder(name).toString());
  }

  public Lake lakeInMinio(String name) {
    return Lake.use(spark, engine, name, Minio.newFolder());
  }
}
