package io.serac.it.whole;

import static io.serac.it.foreign.ForeignCommit.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.core.erase.Erasure;
import io.serac.core.storage.LocalStorage;
import io.serac.it.foreign.ForeignCommit;
import io.serac.it.lake.Engine;
import io.serac.it.lake.HeldCompaction;
import io.serac.it.lake.Lake;
import io.serac.it.lake.Mode;
import io.serac.it.lake.SharedSpark;
import io.serac.spark.erase.SparkEraser;
import io.serac.spark.maintenance.Cleanups;
import io.serac.spark.source.LoadedTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedSpark.class)
class EraseIT {
  private static final String VALUE = "zqsecret";
  private static final String ERASE = "CALL system.erase('t', 'email = \"zqsecret\"')";

  @TempDir private Path folder;
  private Lake lake;

  @Test
  void noFileHoldsTheValueAfterwards() throws IOException {
    open(
        Mode.V3_MOR,
        """
        CREATE TABLE t (id INT, email STRING) PARTITIONED BY (email) TBLPROPERTIES (
          'write.summary.partition-limit' = 9, 'write.metadata.compression-codec' = 'gzip')""",
        "INSERT INTO t VALUES (0, 'early')",
        "INSERT INTO t VALUES (1, 'zqsecret'), (2, 'zqsecret'), (3, 'bob'), (4, 'bob')",
        "INSERT INTO t VALUES (5, 'zqsecret')",
        "ALTER TABLE t CREATE TAG audit",
        "CALL system.rewrite_data_files('t', options => map('min-input-files', '2'))",
        "DELETE FROM t WHERE id IN (1, 3)",
        "ALTER TABLE t CREATE BRANCH side",
        "UPDATE t SET email = 'new' WHERE id = 2",
        "CALL system.compute_partition_stats('t')");
    Path orphan = table().resolve("data/orphan.parquet");
    Files.copy(pathOf("SELECT max(_file) FROM t WHERE id = 5"), orphan);
    Files.setLastModifiedTime(orphan, FileTime.fromMillis(1000));
    Path index = Files.createDirectories(table().resolve("metadata/serac-index"));
    Files.writeString(index.resolve("shard"), VALUE);
    String survivors = "SELECT *, _row_id, _last_updated_sequence_number FROM t WHERE id < 5";
    List<String> before = rows(survivors);
    assertThat(String.join(" ", holders()))
        .contains("orphan.parquet", ".puffin", "-m.avro", "snap-", ".gz.metadata.json", ".serac");

    assertThat(rows(ERASE))
        .anyMatch(line -> line.startsWith("rewrote|main|1|"))
        .anyMatch(line -> line.startsWith("rewrote|audit|3|"))
        .noneMatch(line -> line.startsWith("left"));

    assertThat(holders()).isEmpty();
    assertThat(rows(survivors)).isEqualTo(before).hasSize(3);
    assertThat(rows("SELECT id FROM t VERSION AS OF 'audit'")).containsExactly("0", "3", "4");
    assertThat(rows("SELECT id FROM t VERSION AS OF 'side'")).containsExactly("0", "4");
    assertThat(lake.load("t").snapshots()).as("the first, and one for each ref").hasSize(4);
    assertThat(lake.load("t").properties())
        .doesNotContainKey("write.metadata.previous-versions-max");
    assertThat(rows("CALL system.verify('t', true, true)")).isEmpty();
    assertThat(rows(ERASE)).isEmpty();
    lake.assertEnginesAgree();
  }

  @Test
  void aKeyLeavesEqualityDeletesAndOtherDeletedRowsStayDeleted() throws IOException {
    open(Mode.V2_MOR, "CREATE TABLE t AS SELECT 7 AS id, 'gone' AS email");
    new ForeignCommit(lake.load("t"))
        .deleteKeys(List.of("email"), row(VALUE), row("gone"))
        .insert(row(1, VALUE), row(2, "bob"))
        .commit();
    assertThat(rows("CALL system.verify('t', true)")).isEmpty();

    run("CALL system.erase('t', 'id = 1')");

    assertThat(holders()).isEmpty();
    assertThat(lake.agreedRows("SELECT * FROM t")).containsExactly("2|bob");
  }

  @Test
  void aKeyLeavesEachFileOfAKeyedTableAndOtherDeletesStayRemembered() throws IOException {
    open(
        Mode.V3_MOR,
        """
        CREATE TABLE t (email STRING, seq INT, gone BOOLEAN, PRIMARY KEY (email)) TBLPROPERTIES (
          'serac.upsert.enabled' = true, 'serac.upsert.order-by' = 'seq',
          'serac.upsert.delete-column' = 'gone')""",
        "INSERT INTO t VALUES ('zqsecret', 1, false), ('ann', 1, false)",
        "INSERT INTO t VALUES ('zqsecret', 2, false), ('bob', 2, false)",
        "INSERT INTO t VALUES ('zqsecret', 5, true), ('cy', 5, true)");

    assertThat(rows("CALL system.erase('t', 'seq = 0')"))
        .anyMatch(line -> line.startsWith("left|serac-deleted-keys|"));
    assertThat(rows(ERASE)).noneMatch(line -> line.startsWith("left"));

    assertThat(holders()).isEmpty();
    run("INSERT INTO t VALUES ('cy', 4, false), ('bob', 6, false)");
    assertThat(lake.agreedRows("SELECT email, seq FROM t")).containsExactly("ann|1", "bob|6");
  }

  @Test
  void aDroppedColumnTakesRowsOnlyFromTagsThatHaveIt() throws IOException {
    open(
        Mode.V1,
        "CREATE TABLE t AS SELECT * FROM VALUES (1, 'zqsecret'), (2, 'bob') AS v(id, email)",
        "ALTER TABLE t CREATE TAG old",
        "ALTER TABLE t DROP COLUMN email",
        "ALTER TABLE t ADD COLUMN email STRING",
        ERASE);

    assertThat(holders()).isEmpty();
    assertThat(lake.agreedRows("SELECT * FROM t")).containsExactly("1|NULL", "2|NULL");
    assertThat(lake.agreedRows("SELECT * FROM t VERSION AS OF 'old'")).containsExactly("2|bob");
  }

  @Test
  void aRunThatRacedAndWasInterruptedIsFinishedByTheNext() throws IOException {
    open(Mode.V2_MOR, "CREATE TABLE t AS SELECT 1 AS id, 'zqsecret' AS email");
    Path running = table().resolve("data/running.parquet");
    Files.copy(pathOf("SELECT _file FROM t"), running);
    LoadedTable seen = HeldCompaction.load();
    Erasure erasure =
        new Erasure(
            Cleanups.of(seen.storage()), seen.metadata(), new SparkEraser(seen, "id IN (1, 3)"));
    run("INSERT INTO t VALUES (2, 'bob'), (3, 'zqsecret')");
    assertThatThrownBy(
            () ->
                erasure.run(
                    seen.committer()::commit,
                    () -> {
                      throw new IllegalStateException("killed");
                    },
                    Optional.empty()))
        .hasMessage("killed");
    assertThat(holders()).hasSizeGreaterThan(2);

    assertThat(rows(ERASE)).anyMatch(line -> line.matches("left\\|.*running.parquet.*"));
    assertThat(holders()).containsExactly("data/running.parquet");
    run("CALL system.erase('t', 'id = 1', current_timestamp())");
    assertThat(holders()).isEmpty();
    assertThat(rows("SELECT * FROM t")).containsExactly("2|bob");
  }

  @Test
  void filesThatMayNotBeDeletedAreReported() throws IOException {
    open(
        Mode.V2_COW,
        "CREATE TABLE t TBLPROPERTIES ('gc.enabled' = false) AS SELECT 'zqsecret' AS email");
    for (String bad : List.of("zqsecret =", "zqsecret = 1", "rand() < 1", "email IN (SELECT 1)")) {
      assertThatThrownBy(() -> run("CALL system.erase('t', '" + bad + "')"))
          .hasMessageMatching("\\[SERAC_(INVALID_ARGUMENT|COLUMN_NOT_FOUND)\\].*")
          .hasMessageNotContaining(VALUE);
    }
    Path data = pathOf("SELECT _file FROM t");

    assertThat(rows(ERASE)).anyMatch(line -> line.startsWith("left|") && line.contains(data + "|"));
    assertThat(data).exists();
    run("ALTER TABLE t SET TBLPROPERTIES ('gc.enabled' = true)", ERASE);
    assertThat(holders()).isEmpty();
  }

  private void open(Mode mode, String... statements) {
    lake = new Lake(folder, mode);
    run(statements);
  }

  private void run(String... statements) {
    Stream.of(statements).forEach(sql -> lake.run(Engine.SERAC, sql));
  }

  private List<String> rows(String sql) {
    return lake.query(Engine.SERAC, sql).rows();
  }

  private Path pathOf(String sql) {
    return LocalStorage.resolve(rows(sql).get(0));
  }

  private Path table() {
    return folder.resolve("db/t");
  }

  private List<String> holders() throws IOException {
    return Decoded.holding(VALUE, table());
  }
}
