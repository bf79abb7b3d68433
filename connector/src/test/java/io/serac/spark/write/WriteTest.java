package io.serac.spark.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.ContentFile;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.testing.Lake;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WriteTest {
  private Lake lake;

  @BeforeEach
  void start(@TempDir Path warehouse) {
    lake = Lake.in(warehouse);
  }

  @Test
  void rollsFilesAtTheTargetSize() {
    lake.run(
        "CREATE TABLE t TBLPROPERTIES ('write.target-file-size-bytes' = '200000') AS SELECT xxhash64(id) v FROM range(100000)");

    List<Long> sizes =
        lake.rows("SELECT file_size_in_bytes FROM lake.db.t.files ORDER BY 1 DESC").stream()
            .map(Long::valueOf)
            .toList();
    assertThat(sizes.subList(0, sizes.size() - 1))
        .hasSizeGreaterThan(2)
        .allMatch(size -> size > 150_000 && size < 250_000);
    assertThat(lake.rows("SELECT count(DISTINCT v) FROM t")).containsExactly("100000");
  }

  @ParameterizedTest
  @CsvSource({"hash, false, 3", "hash, true, 3", "none, false, 12", "none, true, 12"})
  void writesAFileForEachPartitionOfEachTask(String mode, boolean fanout, int files) {
    lake.run(
        "CREATE TABLE t (id BIGINT) PARTITIONED BY (bucket(3, id))",
        "INSERT INTO t WITH (`distribution-mode` = '%s', `fanout-enabled` = '%s') SELECT id FROM range(0, 400, 1, 4)"
            .formatted(mode, fanout));

    assertThat(lake.rows("SELECT count(*), sum(record_count) FROM lake.db.t.files"))
        .containsExactly(files + "|400");
  }

  @Test
  void aWriteThatFailsLeavesNoFileBehind() throws IOException {
    lake.run(
        "CREATE TABLE t (id BIGINT) PARTITIONED BY (truncate(10, id)) TBLPROPERTIES ('write.distribution-mode' = 'none', 'write.spark.fanout.enabled' = 'true')");
    List<Path> before = lake.files();

    assertThatThrownBy(
            () ->
                lake.run(
                    "INSERT INTO t SELECT IF(id = 95, raise_error('boom'), id) FROM range(100)"))
        .hasMessageContaining("boom");

    assertThat(lake.files()).isEqualTo(before);
  }

  @Test
  void aWriteThatConflictsLeavesNoFileBehind() throws Exception {
    lake.run("CREATE TABLE t AS SELECT id, 0 v FROM range(10)");
    Runnable late = lake.prepare("UPDATE t SET v = 1 WHERE id = 1");
    lake.run("UPDATE t SET v = 2 WHERE id = 2");
    List<Path> before = lake.files();

    assertThatThrownBy(late::run).hasMessageContaining("[SERAC_COMMIT_CONFLICT]");

    assertThat(lake.files()).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({"COMMIT_STATE_UNKNOWN, true", "COMMIT_RETRIES_EXHAUSTED, false"})
  void anAbortDeletesNothingThatMayBeCommitted(ErrorCode failure, boolean kept) throws Exception {
    lake.run("CREATE TABLE t AS SELECT 1 id");
    LoadedTable table = lake.table("t");
    List<ContentFile> files = List.of(table.files(Filter.allRows()).get(0).file());
    LoadedTable.Committer failing =
        operation -> {
          throw failure.error("no answer");
        };
    PendingCommit pending =
        new PendingCommit(
            new LoadedTable(table.name(), table.metadata(), table.pin(), table.storage(), failing),
            CaseInsensitiveStringMap.empty());

    assertThatThrownBy(() -> Effect.APPEND.commit(pending, files))
        .isInstanceOf(SeracException.class);
    pending.abort(files);

    assertThat(table.storage().exists(files.get(0).path())).isEqualTo(kept);
  }

  @Test
  void noPartitionValueLeadsOutOfTheDataFolder() throws IOException {
    lake.run(
        "CREATE TABLE t (`../n` STRING) PARTITIONED BY (`../n`)",
        "INSERT INTO t VALUES ('..'), ('../../../x'), ('/etc'), (''), (repeat('é', 500)), (repeat('é', 501)), ('a' || char(0))");

    assertThat(lake.files().stream().filter(file -> file.toString().endsWith(".parquet")))
        .hasSize(7)
        .allMatch(
            file -> file.getParent().getParent().equals(lake.warehouse().resolve("db/t/data")));
    assertThat(lake.rows("SELECT length(`../n`) FROM t WHERE `../n` > 'b'"))
        .containsExactlyInAnyOrder("500", "501");
  }

  @Test
  void recordsTheUsersSnapshotPropertiesButKeepsItsCounts() throws Exception {
    lake.run("CREATE TABLE t (id BIGINT)");

    lake.spark()
        .range(3)
        .writeTo("t")
        .option("snapshot-property.Job", "nightly")
        .option("snapshot-property.total-records", "0")
        .append();

    assertThat(
            lake.rows("SELECT summary['Job'], summary['total-records'] FROM lake.db.t.snapshots"))
        .containsExactly("nightly|3");
  }

  @Test
  void theOptionForADynamicOverwriteKeepsTheOtherPartitions() {
    lake.run("CREATE TABLE t PARTITIONED BY (id) AS SELECT id, 'old' v FROM range(2)");

    lake.spark()
        .sql("SELECT 1L id, 'new' v")
        .write()
        .format("serac")
        .mode("overwrite")
        .option("overwrite-mode", "Dynamic")
        .save("lake.db.t");

    assertThat(lake.rows("SELECT * FROM t")).containsExactlyInAnyOrder("0|old", "1|new");
  }

  @Test
  void namesAnOptionWithABadValue() {
    lake.run("CREATE TABLE t (id BIGINT)");

    assertThatThrownBy(
            () ->
                lake.spark().range(3).writeTo("t").option("distribution-mode", "shuffle").append())
        .hasMessageContaining(
            "[SERAC_INVALID_OPTION] distribution-mode is 'shuffle', but must be one of none, hash, range");
  }
}
