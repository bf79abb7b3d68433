package io.serac.spark;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import io.serac.spark.testing.SharedSpark;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A session whose current catalog is Serac's, with Iceberg's on the same warehouse as "ice". */
record TwinCatalogs(SparkSession spark) {
  static TwinCatalogs in(Path warehouse) {
    TwinCatalogs twins = new TwinCatalogs(SharedSpark.newSession());
    twins.register("serac", SeracCatalog.class, "type=filesystem", "warehouse=" + warehouse);
    twins.register(
        "ice",
        org.apache.iceberg.spark.SparkCatalog.class,
        "type=hadoop",
        "cache-enabled=false",
        "warehouse=" + warehouse);
    twins.run("CREATE NAMESPACE serac.db", "USE serac.db");
    return twins;
  }

  void register(String name, Class<?> catalog, String... options) {
    spark.conf().set("spark.sql.catalog." + name, catalog.getName());
    for (String option : options) {
      String[] parts = option.split("=", 2);
      spark.conf().set("spark.sql.catalog." + name + "." + parts[0], parts[1]);
    }
  }

  void run(String... statements) {
    Stream.of(statements).forEach(this::rows);
  }

  /** Each row with a bar between its values. */
  List<String> rows(String sql) {
    return rows(spark.sql(sql));
  }

  static List<String> rows(Dataset<Row> data) {
    return data.collectAsList().stream().map(row -> row.mkString("|")).toList();
  }

  String value(String sql) {
    return Iterables.getOnlyElement(rows(sql));
  }

  /** The condition is one of Spark's, or a code of Serac's. */
  void refuses(String condition, String sql) {
    assertThatThrownBy(() -> rows(sql), "%s", sql).hasMessageContaining(condition + "]");
  }
}
