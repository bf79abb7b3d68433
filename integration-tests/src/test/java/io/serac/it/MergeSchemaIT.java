package io.serac.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.it.lake.Engine;
import io.serac.it.lake.Lake;
import io.serac.it.lake.Mode;
import io.serac.it.lake.SharedSpark;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The write option {@code mergeSchema}. */
@ExtendWith(SharedSpark.class)
class MergeSchemaIT {
  private static final String WIDER =
      "SELECT named_struct('b', 'new', 'a', 2) s, 6000000000 ID, 7 extra";

  private Lake lake;

  @BeforeEach
  void createTable(@TempDir Path folder) {
    lake = new Lake(folder, Mode.V2_MOR);
    lake.run(Engine.SERAC, "CREATE TABLE t AS SELECT 1 id, named_struct('a', 1) s, 'old' note");
  }

  private void assertMerged() {
    assertThat(lake.agreedRows("SELECT * FROM t"))
        .containsExactly("1|{1, null}|old|NULL", "6000000000|{2, new}|NULL|7");
  }

  @Test
  void addsAndWidensColumnsInTheCommitOfTheRows() throws Exception {
    lake.run(Engine.SERAC, WIDER).writeTo("t").option("mergeSchema", "true").append();

    assertMerged();
    assertThat(lake.agreedRows("SELECT count(*) FROM db.t.metadata_log_entries"))
        .containsExactly("2");
    lake.run(
        Engine.SERAC,
        "MERGE INTO t USING (SELECT 1 id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET extra = 3");
    assertThat(lake.agreedRows("SELECT sum(extra) FROM t")).containsExactly("10");
  }

  @Test
  void worksThroughTheFormat() {
    lake.run(Engine.SERAC, WIDER)
        .write()
        .format("serac")
        .mode("append")
        .option("merge-schema", "TRUE")
        .save("serac.db.t");

    assertMerged();
  }

  @Test
  void aStreamBringsColumnsToAKeyedTable(@TempDir Path checkpoint) throws Exception {
    lake.run(
        Engine.SERAC,
        "CREATE TABLE k (id INT, note STRING, PRIMARY KEY (id)) TBLPROPERTIES ('serac.upsert.enabled' = 'true', 'serac.upsert.merge' = 'partial')");
    lake.run(Engine.SERAC, "INSERT INTO k VALUES (1, 'kept')");

    SparkSession.active()
        .readStream()
        .table("t")
        .select("id", "s.a")
        .writeStream()
        .trigger(Trigger.AvailableNow())
        .option("mergeSchema", "true")
        .option("checkpointLocation", checkpoint.toString())
        .toTable("k")
        .awaitTermination();

    assertThat(lake.agreedRows("SELECT * FROM k")).containsExactly("1|kept|1");
  }

  @Test
  void worksInSql() {
    lake.run(Engine.SERAC, "INSERT INTO t WITH (mergeSchema = 'true') BY NAME " + WIDER);

    assertMerged();
  }

  @Test
  void aWriteThatFailsOrDoesNotAskLeavesTheSchema() {
    assertThatThrownBy(() -> lake.run(Engine.SERAC, WIDER).writeTo("t").append())
        .hasMessageContaining("INCOMPATIBLE_DATA_FOR_TABLE");
    assertThatThrownBy(
            () ->
                lake.run(Engine.SERAC, "SELECT string(raise_error('boom')) extra")
                    .writeTo("t")
                    .option("mergeSchema", "true")
                    .append())
        .hasMessageContaining("boom");

    assertThat(lake.load("t").schemas()).hasSize(1);
  }
}
