package io.serac.spark.read;

import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.spark.testing.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScanTest {
  private Lake lake;

  /** Four files, with the ids 0 to 99, 100 to 199 and so on, in the partitions 0 to 3. */
  @BeforeEach
  void createTable(@TempDir Path warehouse) {
    lake = Lake.in(warehouse);
    lake.run(
        "CREATE TABLE t PARTITIONED BY (p) AS SELECT id, int(id / 100) p, string(id) s FROM range(400)");
  }

  @Test
  void reportsTheFilesAndBytesThatItScansAndSkips() {
    Map<String, Long> metrics = lake.scanMetrics("SELECT s FROM t WHERE id = 250", "t");

    assertThat(metrics)
        .containsEntry("filesScanned", 1L)
        .containsEntry("filesSkipped", 3L)
        .containsEntry("numOutputRows", 1L);
    assertThat(
            lake.rows(
                "SELECT sum(IF(partition.p = 2, file_size_in_bytes, 0)), sum(IF(partition.p = 2, 0, file_size_in_bytes)) FROM lake.db.t.files"))
        .containsExactly(metrics.get("fileBytesScanned") + "|" + metrics.get("fileBytesSkipped"));
    assertThat(metrics.get("columnBytesRead")).isPositive();
  }

  @Test
  void leavesSparkOnlyTheFiltersThatPartitionsDoNotSettle() {
    assertThat(lake.plan("SELECT s FROM t WHERE p = 1")).doesNotContain("Filter (");
    assertThat(lake.plan("SELECT s FROM t WHERE id = 1")).contains("Filter (");
  }

  @Test
  void answersCountMinAndMaxWithoutReadingFiles() throws IOException {
    for (Path file : lake.files()) {
      if (file.toString().endsWith(".parquet")) {
        Files.delete(file);
      }
    }

    assertThat(lake.rows("SELECT count(*), count(s), min(id), max(id) FROM t WHERE p > 0"))
        .containsExactly("300|300|100|399");
  }

  @Test
  void readsOnlyEnoughFilesForALimit() {
    assertThat(lake.scanMetrics("SELECT * FROM t LIMIT 150", "t"))
        .containsEntry("filesScanned", 2L);
    assertThat(lake.rows("SELECT * FROM t LIMIT 150")).hasSize(150);
    assertThat(lake.rows("SELECT * FROM t WHERE id % 100 = 7 LIMIT 4")).hasSize(4);
  }

  @Test
  void takesAJoinsKeysAtRunTimeEvenForAColumnThatIsNoPartition() {
    lake.run("CREATE TABLE d AS SELECT * FROM VALUES (120L, 'yes'), (390L, 'no') AS d(id, wanted)");
    String join =
        "SELECT /*+ BROADCAST(d) */ t.s FROM t JOIN d ON t.id = d.id WHERE d.wanted = 'yes'";

    assertThat(lake.rows(join)).containsExactly("120");
    assertThat(lake.scanMetrics(join, "t"))
        .containsEntry("filesScanned", 1L)
        .containsEntry("numOutputRows", 1L);
  }

  @Test
  void joinsPartitionByPartitionOnlyWhenAsked() {
    lake.run(
        "CREATE TABLE a PARTITIONED BY (bucket(4, id)) AS SELECT id FROM range(50)",
        "CREATE TABLE b PARTITIONED BY (bucket(4, id)) AS SELECT id * 2 id FROM range(50)",
        "SET spark.sql.autoBroadcastJoinThreshold=-1");
    String join = "SELECT a.id FROM a JOIN b ON a.id = b.id";
    assertThat(lake.plan(join)).contains("Exchange");

    lake.run("SET `spark.sql.iceberg.planning.preserve-data-grouping`=true");

    assertThat(lake.plan(join)).doesNotContain("Exchange");
    assertThat(lake.rows(join)).hasSize(25);
  }

  @Test
  void tellsTheOptimizerTheRowsAndSizeOfWhatItReads() {
    var stats =
        lake.spark()
            .sql("SELECT id FROM t WHERE p < 2")
            .queryExecution()
            .optimizedPlan()
            .collectLeaves()
            .head()
            .stats();

    assertThat(stats.rowCount().get().longValue()).isEqualTo(200);
    assertThat(stats.sizeInBytes().longValue()).isEqualTo(200 * Long.BYTES);
  }

  @Test
  void letsSparkReuseEqualScansButNotThoseOfOtherSnapshots() {
    String first = lake.rows("SELECT snapshot_id FROM lake.db.t.snapshots").get(0);
    lake.run("INSERT INTO t VALUES (400, 4, 'x')");
    String groups = "SELECT s, count(*) FROM t %s GROUP BY s";

    assertThat(lake.plan(groups.formatted("") + " UNION ALL " + groups.formatted("")))
        .contains("ReusedExchange");
    assertThat(
            lake.rows(
                groups.formatted("") + " UNION ALL " + groups.formatted("VERSION AS OF " + first)))
        .hasSize(801);
  }

  @Test
  void aDataFrameAndACachedTableSeeLaterWrites() {
    Dataset<Row> frame = lake.spark().table("t");
    assertThat(frame.count()).isEqualTo(400);
    lake.run("INSERT INTO t VALUES (400, 4, 'x')");
    assertThat(frame.count()).isEqualTo(401);

    lake.run("CACHE TABLE t", "DELETE FROM t WHERE id = 3");

    assertThat(lake.plan("SELECT * FROM t")).contains("InMemory");
    assertThat(lake.rows("SELECT count(*) FROM t")).containsExactly("400");
    lake.run("UNCACHE TABLE t");
  }

  @Test
  void prunesByThousandsOfOrs() {
    // Spark's own planning of 10,000 takes half a minute.
    int count = Boolean.getBoolean("serac.long") ? 10_000 : 1_000;
    String ors =
        LongStream.range(0, count).mapToObj(i -> "id = " + (350 + i * 7)).collect(joining(" OR "));

    assertThat(lake.scanMetrics("SELECT id FROM t WHERE " + ors, "t"))
        .containsEntry("filesScanned", 1L)
        .containsEntry("numOutputRows", 8L);
  }

  @Test
  void prunesByAListOfManyThousandValues() {
    int count = Boolean.getBoolean("serac.long") ? 100_000 : 20_000;
    Object[] values = LongStream.range(0, count).mapToObj(i -> 350 + i * 7).toArray();
    lake.spark().table("t").where(col("id").isin(values)).createOrReplaceTempView("picked");

    assertThat(lake.scanMetrics("SELECT id FROM picked", "t"))
        .containsEntry("filesScanned", 1L)
        .containsEntry("numOutputRows", 8L);
  }

  @Test
  void refusesOptionsThatNameTwoSnapshots() {
    lake.run("INSERT INTO t VALUES (400, 4, 'x')");
    List<String> ids =
        lake.rows("SELECT snapshot_id FROM lake.db.t.snapshots ORDER BY committed_at");

    assertThat(lake.spark().read().option("snapshot-id", ids.get(0)).table("t").count())
        .isEqualTo(400);
    assertThatThrownBy(
            () ->
                lake.spark()
                    .read()
                    .option("snapshot-id", ids.get(0))
                    .option("branch", "main")
                    .table("t")
                    .count())
        .hasMessageContaining("[SERAC_INVALID_OPTION]");
  }
}
