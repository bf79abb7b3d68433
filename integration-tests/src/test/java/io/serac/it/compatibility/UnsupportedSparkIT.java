package io.serac.it.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The jar on a Spark that lacks classes which it needs. */
@Execution(ExecutionMode.SAME_THREAD)
class UnsupportedSparkIT {
  @TempDir Path folder;

  @Test
  void eachCatalogAndFormatNamesTheSupportedVersions() throws IOException {
    try (SparkSession spark = OwnSpark.in(folder).getOrCreate()) {
      assertRefused(() -> spark.sql("SHOW NAMESPACES IN lake"));
      assertRefused(() -> spark.read().format("serac").load(folder.toString()));
      assertRefused(() -> spark.readStream().format("iceberg").load("lake.db.t"));
      assertRefused(() -> spark.range(1).write().format("serac").save(folder.toString()));

      SparkSession other = spark.newSession();
      other.conf().set("spark.sql.catalog.spark_catalog", "io.serac.spark.SeracSessionCatalog");
      assertRefused(() -> other.sql("SHOW TABLES"));
    }
  }

  @Test
  void soDoesTheExtension() {
    assertRefused(
        () ->
            OwnSpark.in(folder)
                .config("spark.sql.extensions", "io.serac.spark.extensions.SeracExtensions")
                .getOrCreate());
    SparkContext.getOrCreate().stop();
  }

  /** Spark makes an instance of every source on the class path when it looks for one. */
  @Test
  void otherFormatsStillWork() throws IOException {
    try (SparkSession spark = OwnSpark.in(folder).getOrCreate()) {
      spark.range(3).write().json(folder + "/json");
      assertThat(spark.read().json(folder + "/json").count()).isEqualTo(3);
    }
  }

  private static void assertRefused(ThrowingCallable call) {
    assertThatThrownBy(call)
        .hasMessageContainingAll(
            "[SERAC_UNSUPPORTED_SPARK_VERSION]",
            System.getProperty("serac.spark"),
            "4.1, 4.2, 4.3");
  }
}
