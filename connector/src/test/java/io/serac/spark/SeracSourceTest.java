package io.serac.spark;

import static io.serac.spark.TwinCatalogs.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.spark.testing.SharedSpark;
import java.nio.file.Path;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SeracSourceTest {
  @TempDir Path folder;
  private SparkSession spark;

  @Test
  void savesAndLoadsByPathWithNoCatalog() {
    spark = SharedSpark.newSession();
    String path = folder.resolve("a.b #c").toString();
    assertThatThrownBy(() -> read().load(path)).hasMessageContaining("TABLE_OR_VIEW_NOT_FOUND");

    write(1).partitionBy("p").save(path);
    assertThatThrownBy(() -> write(2).save(path)).hasMessageContaining("ALREADY_EXISTS");
    write(3).mode("ignore").save(path);
    write(4).mode("append").partitionBy("p").save(path);
    assertThat(rows(read().load(path))).containsExactlyInAnyOrder("1|x", "4|x");
    assertThat(rows(read().load(path + "#files").select("partition.p"))).containsExactly("x", "x");

    write(5).mode("overwrite").option("path", path).save();
    assertThat(rows(spark.read().format("iceberg.DefaultSource").load(path)))
        .containsExactly("5|x");
  }

  @Test
  void aMetadataFileIsAVersionThatOnlyReads() {
    spark = SharedSpark.newSession();
    write(1).save(folder.toString());
    write(2).mode("append").save(folder.toString());
    String first = folder.resolve("metadata/v1.metadata.json").toString();

    assertThat(rows(read().load(first))).containsExactly("1|x");
    assertThat(read().load(first + "#snapshots").count()).isOne();
    assertThatThrownBy(() -> write(3).mode("append").save(first))
        .hasMessageContaining("SERAC_READ_ONLY");
  }

  @Test
  void resolvesNamesAgainstTheCurrentCatalog() {
    TwinCatalogs sql = TwinCatalogs.in(folder);
    spark = sql.spark();
    write(1).save("t");
    write(2).save("serac.t");
    write(3).saveAsTable("db.`odd.name`");
    spark.sql("SELECT 4 a").write().saveAsTable("plain");

    assertThat(rows(read().load("db.t"))).containsExactly("1|x");
    assertThat(rows(read().load("serac.t"))).containsExactly("2|x");
    assertThat(rows(read().load("serac.db.`odd.name`"))).containsExactly("3|x");
    assertThat(rows(read().load("plain"))).containsExactly("4");
    assertThat(read().load("db.t.snapshots").count()).isOne();

    sql.run("USE spark_catalog");
    assertThatThrownBy(() -> write(5).save("db.t")).hasMessageContaining("SERAC_INVALID_NAME");
  }

  @Test
  void travelOptionsPickTheSchemaToo() {
    TwinCatalogs sql = TwinCatalogs.in(folder);
    spark = sql.spark();
    write(1).save("t");
    String[] first =
        sql.value("SELECT snapshot_id, unix_millis(committed_at) FROM db.t.snapshots").split("\\|");
    sql.run("REPLACE TABLE t AS SELECT 2 other");

    assertThat(rows(read().option("snapshot-id", first[0]).load("t"))).containsExactly("1|x");
    assertThat(rows(read().option("as-of-timestamp", first[1]).load("t"))).containsExactly("1|x");
    assertThat(rows(read().option("branch", "main").load("t"))).containsExactly("2");
    assertThatThrownBy(() -> read().option("tag", "a").option("branch", "b").load("t"))
        .hasMessageContaining("SERAC_INVALID_OPTION");
  }

  private DataFrameReader read() {
    return spark.read().format("serac");
  }

  private DataFrameWriter<Row> write(int id) {
    return spark.sql("SELECT " + id + " id, 'x' p").write().format("serac");
  }
}
