package io.serac.it.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One session with Delta Lake's catalog and extension and with ours, listed in either order. */
@Execution(ExecutionMode.SAME_THREAD)
class BesideDeltaIT {
  private static final String DELTA = "io.delta.sql.DeltaSparkSessionExtension";
  private static final String SERAC = "io.serac.spark.extensions.SeracExtensions";
  private static final String UPSERT =
      "MERGE INTO %s t USING %s s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";

  @ParameterizedTest
  @ValueSource(strings = {DELTA + "," + SERAC, SERAC + "," + DELTA})
  void eachServesItsOwnTablesAndSyntax(String extensions, @TempDir Path folder) throws IOException {
    try (SparkSession spark =
        OwnSpark.in(folder)
            .config("spark.sql.extensions", extensions)
            .config(
                "spark.sql.catalog.spark_catalog",
                "org.apache.spark.sql.delta.catalog.DeltaCatalog")
            .config("spark.databricks.delta.snapshotPartitions", 1)
            .getOrCreate()) {
      List.of(
              "CREATE TABLE theirs USING delta AS VALUES (1, 'delta'), (2, 'delta') AS v(id, v)",
              "CREATE NAMESPACE lake.db",
              "CREATE TABLE lake.db.ours AS VALUES (2, 'serac'), (3, 'serac') AS v(id, v)",
              "ALTER TABLE lake.db.ours CREATE TAG first",
              UPSERT.formatted("lake.db.ours", "theirs"),
              "DELETE FROM lake.db.ours WHERE id = 1",
              "CALL lake.system.rewrite_data_files('db.ours')",
              "CREATE VIEW lake.db.first AS SELECT * FROM lake.db.ours VERSION AS OF 'first'",
              UPSERT.formatted("theirs", "lake.db.first"))
          .forEach(spark::sql);

      assertThat(rows(spark, "SELECT * FROM lake.db.ours")).containsExactly("2|delta", "3|serac");
      assertThat(rows(spark, "SELECT * FROM theirs"))
          .containsExactly("1|delta", "2|serac", "3|serac");
      assertThat(spark.sql("DESCRIBE HISTORY theirs").collectAsList()).hasSize(2);
    }
  }

  private static List<String> rows(SparkSession spark, String query) {
    return spark.sql(query).collectAsList().stream()
        .map(row -> row.mkString("|"))
        .sorted()
        .toList();
  }
}
