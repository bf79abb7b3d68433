package io.serac.it.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import iceberg.DefaultSource;
import io.serac.it.lake.Engine;
import io.serac.it.lake.Lake;
import io.serac.it.lake.Mode;
import io.serac.it.lake.SharedSpark;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Streams over a table and over its changes, stopped and started again on one checkpoint. */
@ExtendWith(SharedSpark.class)
class StreamingIT {
  private static final String ONE_FILE = "streaming-max-files-per-micro-batch";
  private static final String EXPIRE =
      "CALL system.expire_snapshots(table => 'db.t', older_than => TIMESTAMP '2100-01-01 00:00:00')";

  @TempDir private Path folder;
  @TempDir private Path checkpoint;
  private Lake lake;

  /** The number of the batch, among those of one run, at which the job fails. */
  private int failsAt = -1;

  private final List<String> batches = new CopyOnWriteArrayList<>();

  @Test
  void aStreamStartsFromTheContentsAndFollowsAppends() throws Exception {
    create(Mode.V3_MOR, "AS SELECT id FROM range(0, 4, 1, 2)");
    run("DELETE FROM t WHERE id = 1");
    DataStreamReader reader =
        reader().format("serac").option("streaming-max-rows-per-micro-batch", 2);
    assertThat(drain(reader.load("serac.db.t"))).containsExactlyInAnyOrder("0", "2 3");
    run("CALL system.rewrite_data_files(table => 't', options => map('rewrite-all', 'true'))");
    run("INSERT INTO t VALUES (4)");
    run("DELETE FROM t WHERE id = 2");
    run("UPDATE t SET id = 30 WHERE id = 3");
    run("INSERT INTO t VALUES (5)");
    assertThatThrownBy(() -> drain(reader.load("serac.db.t")))
        .hasMessageContaining("SERAC_UNSUPPORTED_FEATURE");
    assertThat(batches).containsExactly("4");
    reader
        .option("streaming-skip-delete-snapshots", true)
        .option("streaming-skip-overwrite-snapshots", true);
    reader.format(DefaultSource.class.getName());
    assertThat(drain(reader.load(lake.load("t").location()))).containsExactly("5");
  }

  @Test
  void aRunningStreamStartsOnAnEmptyTableAndKeepsItsColumns() throws Exception {
    create(Mode.V2_MOR, "(id INT)");
    StreamingQuery query = writer(changes(reader().option("consumer-id", "job"))).start();
    try {
      for (String statement :
          List.of(
              "ALTER TABLE t ADD COLUMN v INT FIRST",
              "INSERT INTO t VALUES (0, 1), (0, 2)",
              "UPDATE t SET v = 1, id = id * id")) {
        query.processAllAvailable();
        run(statement);
      }
      query.processAllAvailable();
    } finally {
      query.stop();
    }
    assertThat(batches).containsExactly("INSERT1 INSERT2", "DELETE2 INSERT4");
  }

  @Test
  void aStreamStopsAtAColumnThatNoLongerFitsAndResumesWithTheNewOne() throws Exception {
    create(Mode.V2_COW, "(id INT NOT NULL)");
    run("INSERT INTO t VALUES (1)");
    DataStreamReader reader = reader().option("start-timestamp", 0);
    Dataset<Row> rows = reader.table("serac.db.t");
    assertThat(drain(rows)).containsExactly("1");
    run("ALTER TABLE t ALTER COLUMN id DROP NOT NULL");
    run("INSERT INTO t VALUES (NULL)");
    assertThatThrownBy(() -> drain(rows)).hasMessageContaining("SERAC_SCHEMA_MISMATCH");
    assertThat(drain(reader.table("serac.db.t"))).containsExactly("null");
  }

  @Test
  void aStreamIsRestartedAfterItsStartHasExpired() throws Exception {
    create(Mode.V2_COW, "AS SELECT 0 AS id");
    DataStreamReader reader =
        reader().option("start-snapshot-id", lake.load("t").currentSnapshot().snapshotId());
    run("INSERT INTO t VALUES (1)");
    assertThat(drain(reader.table("serac.db.t"))).containsExactly("1");
    run("INSERT INTO t VALUES (2)");
    run(EXPIRE);
    assertThat(drain(reader.table("serac.db.t"))).containsExactly("2");
  }

  @Test
  void anOptionThatWouldDoNothingIsRefused() {
    create(Mode.V2_COW, "(id INT)");
    for (Dataset<Row> stream :
        List.of(
            reader().option("net-changes", true).table("serac.db.t"),
            reader().option("versionAsOf", "main").format("serac").load("serac.db.t"),
            changes(reader().option("streaming-skip-delete-snapshots", true)))) {
      assertThatThrownBy(() -> drain(stream)).hasMessageContaining("SERAC_INVALID_OPTION");
    }
  }

  @Test
  void aCommitsDeletesAndInsertsStayInOneBatch() throws Exception {
    create(Mode.V2_COW, "AS SELECT id FROM range(0, 4, 1, 2)");
    long first = lake.load("t").currentSnapshot().snapshotId();
    run("UPDATE t SET id = id + 4 WHERE id IN (0, 2)");
    run("INSERT INTO t VALUES (7)");
    Dataset<Row> changes = changes(reader().option(ONE_FILE, 1).option("start-snapshot-id", first));
    assertThat(drain(changes)).containsExactly("DELETE0 DELETE2 INSERT4 INSERT6", "INSERT7");
    run("CALL system.rollback_to_snapshot('t', " + first + ")");
    assertThatThrownBy(() -> drain(changes)).hasMessageContaining("SERAC_SNAPSHOT_NOT_FOUND");
  }

  @Test
  void aKeyedTablesUpsertsArriveAsDeletesWithTheirInserts() throws Exception {
    create(
        Mode.V3_MOR,
        "(id INT NOT NULL, v STRING, PRIMARY KEY (id)) TBLPROPERTIES ('serac.upsert.enabled' = 'true')");
    run("INSERT INTO t VALUES (1, 'a'), (2, 'b')");
    Dataset<Row> changes =
        reader()
            .option(ONE_FILE, 1)
            .table("serac.db.t.changes")
            .selectExpr("_change_type || id || v");
    assertThat(drain(changes)).containsExactly("INSERT1a INSERT2b");
    run("INSERT INTO t VALUES (1, 'x'), (2, 'b'), (3, 'c')");
    run("INSERT INTO t VALUES (3, 'y')");
    assertThat(drain(changes)).containsExactly("DELETE1a INSERT1x INSERT3c", "DELETE3c INSERT3y");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void aJobOfIcebergsResumesFromItsFirstBatchOrTheMiddleOfASnapshot(int failedBatch)
      throws Exception {
    create(
        Mode.V2_COW,
        "TBLPROPERTIES ('commit.manifest.min-count-to-merge' = '2') AS SELECT 0L AS id");
    lake.run(Engine.ICEBERG, "INSERT INTO t SELECT id FROM range(1, 5, 1, 4)");
    run("INSERT INTO t VALUES (5)");
    failsAt = failedBatch;
    assertThatThrownBy(() -> drain(reader().option(ONE_FILE, 1).table("iceberg.db.t")))
        .hasMessageContaining("on purpose");
    List<String> all = new ArrayList<>(batches);
    assertThat(Files.readString(checkpoint.resolve("offsets/" + failedBatch)))
        .contains("\"position\":" + failedBatch + ",\"scan_all_files\":false");
    failsAt = -1;
    all.addAll(drain(reader().option(ONE_FILE, 1).table("serac.db.t")));
    assertThat(all).containsExactlyInAnyOrder("0", "1", "2", "3", "4", "5");
  }

  @Test
  void aStreamWaitsForItsStartOnItsBranch() throws Exception {
    create(Mode.V2_COW, "AS SELECT 0 AS id");
    run("ALTER TABLE t CREATE BRANCH side");
    long later = lake.load("t").currentSnapshot().timestampMillis() + 1;
    Dataset<Row> changes =
        changes(
            reader()
                .option("branch", "side")
                .option("stream-from-timestamp", later)
                .option("consumer-id", "job"));
    assertThat(drain(changes)).isEmpty();
    run("INSERT INTO db.t.branch_side VALUES (1)");
    run("INSERT INTO db.t.branch_side VALUES (2)");
    run("INSERT INTO t VALUES (3)");
    lake.load("t").expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
    assertThat(drain(changes)).containsExactly("INSERT1 INSERT2");
  }

  @Test
  void aConsumerSurvivesEitherEnginesExpiry() throws Exception {
    create(Mode.V3_MOR, "AS SELECT id FROM range(3)");
    Dataset<Row> changes = changes(reader().option("consumer-id", "job"));
    assertThat(drain(changes)).containsExactly("INSERT0 INSERT1 INSERT2");
    run("INSERT INTO t VALUES (3)");
    run("DELETE FROM t WHERE id = 3");
    run("DELETE FROM t WHERE id = 0");
    run(EXPIRE);
    failsAt = 0;
    assertThatThrownBy(() -> drain(changes)).hasMessageContaining("on purpose");
    failsAt = -1;

    run("UPDATE t SET id = 4 WHERE id = 1");
    run("CALL system.rewrite_data_files(table => 't', options => map('rewrite-all', 'true'))");
    run("INSERT INTO t VALUES (5)");
    lake.run(Engine.ICEBERG, EXPIRE);
    assertThat(lake.load("t").snapshots()).as("the tag, the failed batch and main").hasSize(5);
    assertThat(drain(changes))
        .containsExactly("DELETE0 DELETE3 INSERT3", "DELETE1 INSERT4 INSERT5");

    assertThat(lake.load("t").refs()).containsOnlyKeys("main", "serac-consumer-job");
    run("DELETE FROM t WHERE id = 5");
    run("ALTER TABLE t DROP TAG `serac-consumer-job`");
    run(EXPIRE);
    assertThat(lake.load("t").snapshots()).hasSize(1);
    assertThatThrownBy(() -> drain(changes)).hasMessageContaining("SERAC_SNAPSHOT_NOT_FOUND");
  }

  @Test
  void aConsumerOfAppendsGetsTheNewRowsAcrossAGap() throws Exception {
    create(Mode.V2_COW, "AS SELECT 0 AS id");
    Dataset<Row> rows = reader().option("consumer-id", "job").table("serac.db.t");
    assertThat(drain(rows)).containsExactly("0");
    run("INSERT INTO t VALUES (1)");
    run("CALL system.rewrite_data_files(table => 't', options => map('rewrite-all', 'true'))");
    lake.run(Engine.ICEBERG, EXPIRE);
    assertThat(drain(rows)).containsExactly("1");
    run("DELETE FROM t WHERE id = 0");
    run("INSERT INTO t VALUES (2)");
    lake.load("t").expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
    assertThatThrownBy(() -> drain(rows)).hasStackTraceContaining("SERAC_UNSUPPORTED_FEATURE");
  }

  private void create(Mode mode, String definition) {
    lake = new Lake(folder, mode);
    run("CREATE TABLE t " + definition);
  }

  private void run(String sql) {
    lake.run(Engine.SERAC, sql);
  }

  private static DataStreamReader reader() {
    return SparkSession.active().readStream();
  }

  private static Dataset<Row> changes(DataStreamReader reader) {
    return reader.table("serac.db.t.changes").selectExpr("_change_type || id");
  }

  /**
   * Runs a stream until it has read all there is, and gives the rows of each batch that had any.
   */
  private List<String> drain(Dataset<Row> stream) throws Exception {
    writer(stream).trigger(Trigger.AvailableNow()).start().awaitTermination();
    return batches;
  }

  private DataStreamWriter<Row> writer(Dataset<Row> stream) {
    batches.clear();
    VoidFunction2<Dataset<Row>, Long> record =
        (batch, id) -> {
          if (batches.size() == failsAt) {
            throw new IllegalStateException("on purpose");
          }
          List<String> rows = batch.collectAsList().stream().map(Row::mkString).sorted().toList();
          if (!rows.isEmpty()) {
            batches.add(String.join(" ", rows));
          }
        };
    return stream
        .writeStream()
        .option("checkpointLocation", checkpoint.toString())
        .foreachBatch(record);
  }
}
