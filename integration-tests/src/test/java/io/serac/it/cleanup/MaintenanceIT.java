package io.serac.it.cleanup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Streams;
import io.serac.it.lake.Engine;
import io.serac.it.lake.Lake;
import io.serac.it.lake.Mode;
import io.serac.it.lake.SharedSpark;
import io.serac.spark.SeracCatalog;
import io.serac.spark.source.Caretaker;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.table.SeracTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.SparkFiles;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** {@code health}, {@code maintain}, {@code tune}, and what writes do by themselves. */
@ExtendWith(SharedSpark.class)
class MaintenanceIT {
  @TempDir private Path folder;
  private Lake lake;

  @BeforeEach
  void open() {
    lake = new Lake(folder, Mode.V3_MOR);
  }

  @Test
  void theSqlThatHealthPrintsRunsForAnyName() {
    // Spark reads this as a name with ${x} in it.
    String name = "`it's a ``t``.$${none}{x}`";
    String health = "CALL system.health('" + name.replace("'", "\\'") + "')";
    run(
        "CREATE TABLE %s (id INT, `a'\\.b` STRUCT<`c.d`: INT>) PARTITIONED BY (truncate(1000, id)) TBLPROPERTIES ('write.metadata.previous-versions-max' = '2', 'write.distribution-mode' = 'none')"
            .formatted(name),
        "INSERT INTO %s SELECT /*+ COALESCE(1) */ id, struct(1) FROM range(10)".formatted(name),
        "ALTER TABLE %s CREATE TAG `o``ld`".formatted(name),
        health
            .replace("health", "compute_table_stats")
            .replace("')", "', columns => array('id', '`a\\'\\\\.b`.`c.d`'))"),
        health.replace("health", "compute_partition_stats"),
        "UPDATE %s SET id = id + 100 WHERE id > 4".formatted(name),
        "ALTER TABLE %s SET TBLPROPERTIES ('history.expire.max-snapshot-age-ms' = '0 s')"
            .formatted(name),
        "INSERT INTO %s SELECT id, struct(1) FROM range(0, 30, 1, 6)".formatted(name));
    List<String> before = lake.query(Engine.SERAC, "SELECT * FROM " + name).rows();

    List<String> fixed = new ArrayList<>();
    for (int check = 0; check < 9; check++) {
      Row row = lake.run(Engine.SERAC, health).collectAsList().get(check);
      if (!row.isNullAt(3)) {
        fixed.add(row.getString(0));
        run(row.getString(3));
      }
    }

    assertThat(fixed)
        .containsExactly(
            "small files",
            "statistics",
            "partition statistics",
            "snapshots",
            "metadata files",
            "pinned storage");
    assertThat(notably(health, "ok")).containsExactly("snapshots: fix");
    assertThat(lake.query(Engine.SERAC, "SELECT * FROM " + name).rows()).isEqualTo(before);
  }

  @Test
  void maintainRewritesOnlyTheFilesThatNeedIt() {
    run(
        "CREATE TABLE t (id BIGINT, p INT) PARTITIONED BY (p) TBLPROPERTIES ('write.distribution-mode' = 'none')",
        "INSERT INTO t SELECT id % 6 * 6 + id DIV 6 AS id, 0 FROM range(0, 36, 1, 6)",
        "INSERT INTO t SELECT id, CAST(1 + id DIV 20 AS INT) FROM range(0, 40, 1, 1)",
        "ALTER TABLE t WRITE ORDERED BY id",
        "CALL system.compute_table_stats('t')",
        "DELETE FROM t WHERE p = 1 AND id < 19 OR p = 2 AND id = 30");
    List<String> rows = lake.agreedRows("SELECT *, _row_id FROM t");
    List<String> sound = lake.agreedRows("SELECT DISTINCT _file FROM t WHERE p = 2");

    assertThat(notably("CALL system.maintain('t', 0)", "none"))
        .containsExactly(
            "clustering: skipped",
            "small files: skipped",
            "deleted rows: skipped",
            "statistics: skipped");
    assertThat(notably("CALL system.maintain('t')", "none"))
        .containsExactly("clustering: done", "deleted rows: done", "statistics: done");

    assertThat(notably("CALL system.health('t')", "ok")).isEmpty();
    assertThat(lake.agreedRows("SELECT *, _row_id FROM t")).isEqualTo(rows);
    assertThat(lake.agreedRows("SELECT DISTINCT _file FROM t WHERE p = 2")).isEqualTo(sound);
  }

  @Test
  void writesToMainCompactTheTableAndSurviveAFailure() throws IOException {
    run(
        "CREATE TABLE t (id BIGINT) TBLPROPERTIES ('serac.maintenance.enabled' = 'true', 'write.wap.enabled' = 'true')",
        "INSERT INTO t SELECT id FROM range(0, 40000, 1, 1)",
        "SET spark.wap.id = staged",
        "DELETE FROM t WHERE id % 2 = 1",
        "RESET spark.wap.id");
    assertThat(operations()).containsExactly("append", "delete");

    run("DELETE FROM t WHERE id % 2 = 0");
    assertThat(operations()).containsExactly("append", "delete", "delete", "replace");
    assertThat(lake.agreedRows("SELECT count(*) FROM t")).containsExactly("20000");

    lake.load("t").updateProperties().set("write.target-file-size-bytes", "bad").commit();
    run("ALTER TABLE t SET TBLPROPERTIES ('write.target-file-size-bytes' = '1 GB')");
    String file = lake.query(Engine.SERAC, "SELECT file_path FROM db.t.files").rows().get(0);
    Files.delete(Path.of(file.replaceFirst("^file:/+", "/")));
    for (int i = 0; i < 6; i++) {
      run("INSERT INTO t SELECT id FROM range(0, 20000, 1, 1)");
    }
    assertThat(operations()).hasSize(10);
    assertThat(notably("CALL system.health('t')", "ok")).containsExactly("small files: fix");
  }

  @Test
  void aStreamsLaterRunGoesOnInTheBackground() throws Exception {
    run(
        "CREATE TABLE t TBLPROPERTIES ('serac.maintenance.enabled' = 'true') AS SELECT id FROM range(0, 80000, 1, 1)",
        "DELETE FROM t WHERE id % 4 > 1",
        "ALTER TABLE t SET TBLPROPERTIES ('serac.maintenance.enabled' = 'false')",
        "DELETE FROM t WHERE id % 2 = 0",
        "ALTER TABLE t SET TBLPROPERTIES ('serac.maintenance.enabled' = 'true')");
    SparkSession spark = SparkSession.active();
    SeracCatalog catalog = (SeracCatalog) spark.sessionState().catalogManager().catalog("serac");
    LoadedTable table =
        ((SeracTable) catalog.loadTable(Identifier.of(new String[] {"db"}, "t"))).loaded();

    // Any job in this group fails at once.
    spark.sparkContext().cancelJobGroupAndFutureJobs("stopped stream");
    spark.sparkContext().setJobGroup("stopped stream", "", true);
    try {
      table.caretaker().after(table.metadata(), Caretaker.Manner.BACKGROUND);
    } finally {
      spark.sparkContext().clearJobGroup();
    }
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().equals("serac-maintenance")) {
        assertThat(thread.isDaemon()).isTrue();
        thread.join();
      }
    }

    assertThat(operations()).containsExactly("append", "delete", "replace", "delete", "replace");
  }

  @Test
  void tuneStoresSettingsThatIcebergUsesAndLeavesNoFile() throws IOException {
    String rows = "SELECT id, md5(string(id % 50)) AS v, array(id) AS a FROM range(20000)";
    run(
        "CREATE TABLE t TBLPROPERTIES ('write.parquet.compression-codec' = 'uncompressed') AS "
            + rows);
    List<Path> files = files();

    List<Row> trials = lake.run(Engine.SERAC, "CALL system.tune('t')").collectAsList();
    assertThat(trials).hasSizeBetween(11, 16).filteredOn(row -> row.getBoolean(5)).hasSize(1);
    assertThat(trials.get(0).getString(0)).isEqualTo("uncompressed");
    assertThat(files()).isEqualTo(files);

    Row best =
        lake.run(Engine.SERAC, "CALL system.tune('t', apply => true)").where("is_best").head();
    assertThat(lake.load("t").properties()).containsAllEntriesOf(best.getJavaMap(6));
    run("INSERT INTO t " + rows);
    lake.run(Engine.ICEBERG, "INSERT INTO t " + rows);
    lake.agreedRows("SELECT sum(hash(*)) FROM t");
  }

  @Test
  void mistypedNamesAreRefused() {
    run("CREATE TABLE t (a INT) TBLPROPERTIES ('write.target-file-size-bytes' = '1 MB')");

    assertThat(lake.load("t").properties())
        .containsEntry("write.target-file-size-bytes", "1048576");
    assertThatThrownBy(() -> lake.query(Engine.SERAC, "SELECT * FROM t WITH (snapshot_id = '1')"))
        .hasMessageContainingAll("[SERAC_INVALID_OPTION]", "Did you mean snapshot-id?");
    assertThatThrownBy(() -> run("REPLACE TABLE t (a INT) TBLPROPERTIES ('gc.enable' = 'false')"))
        .hasMessageContainingAll("[SERAC_INVALID_OPTION]", "Did you mean gc.enabled?");
  }

  private void run(String... statements) {
    Stream.of(statements).forEach(sql -> lake.run(Engine.SERAC, sql));
  }

  /** The checks whose second column is not the usual word. */
  private List<String> notably(String call, String usual) {
    return lake.run(Engine.SERAC, call).collectAsList().stream()
        .filter(row -> !row.getString(1).equals(usual))
        .map(row -> row.getString(0) + ": " + row.getString(1))
        .toList();
  }

  private List<String> operations() {
    return Streams.stream(lake.load("t").snapshots()).map(each -> each.operation()).toList();
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> ours = Files.walk(folder);
        Stream<Path> scratch = Files.list(Path.of(SparkFiles.getRootDirectory()))) {
      return Stream.concat(ours, scratch).sorted().toList();
    }
  }
}
