package io.serac.it.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.it.lake.Engine;
import io.serac.it.lake.Lake;
import io.serac.it.lake.Mode;
import io.serac.it.lake.Result;
import io.serac.it.lake.SharedSpark;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The change feed's ranges, columns and views, and what it reads. */
@ExtendWith(SharedSpark.class)
class ChangeFeedIT {
  @TempDir private Path folder;
  private Lake lake;

  @Test
  void copiedRowsOfEveryTypeCancelWhicheverColumnsAreRead() {
    create(
        Mode.V3_COW,
        """
        AS SELECT id, 0D AS zero, float('NaN') AS f, 1.5 AS n, X'00' AS b, map('a', id, 'b', NULL) AS m,
          array(named_struct('s', 'x' || id)) AS l, parse_json('{"b": [1, "x"], "a": null}') AS j FROM range(4)""");
    String since = "db.t.changes WITH (`start-snapshot-id` = '" + head() + "')";
    run(
        "UPDATE t SET m = map('b', NULL, 'a', id), j = parse_json('{\"a\": null, \"b\": [1, \"x\"]}') WHERE id = 0");
    run("UPDATE t SET j = parse_json('{\"b\": [1, \"y\"], \"a\": null}') WHERE id = 1");
    run("UPDATE t SET zero = double('-0.0') WHERE id = 2");
    assertRows(
        "SELECT id, _change_ordinal, _change_type FROM " + since,
        "1|1|DELETE",
        "1|1|INSERT",
        "2|2|DELETE",
        "2|2|INSERT");
    assertRows("SELECT count(*) FROM " + since, "4");
    assertRows("SELECT l[0].s FROM " + since + " WHERE id > 1 AND _change_type = 'INSERT'", "x2");
  }

  @ParameterizedTest
  @EnumSource(names = {"V2_COW", "V3_MOR"})
  void filesThatDidNotChangeAreNotRead(Mode mode) throws IOException {
    create(mode, "PARTITIONED BY (p) AS SELECT id, 0 AS p FROM range(3)");
    List<Path> untouched;
    try (Stream<Path> files = Files.walk(folder)) {
      untouched =
          files.filter(file -> file.toString().endsWith(".parquet")).collect(Collectors.toList());
    }
    untouched.add(
        Path.of(
            URI.create(lake.query(Engine.SERAC, "SELECT path FROM db.t.manifests").rows().get(0))));
    run("INSERT INTO t VALUES (3, 1), (4, 1), (5, 1)");
    long start = head();
    run("DELETE FROM t WHERE id = 3");
    run("DELETE FROM t WHERE id = 4");
    assertThat(untouched).hasSize(2);
    for (Path file : untouched) {
      Files.delete(file);
    }
    assertRows(
        "SELECT id, _change_type FROM db.t.changes WITH (`start-snapshot-id` = '" + start + "')",
        "3|DELETE",
        "4|DELETE");
  }

  @Test
  void aFileThatTakesSeveralTasksGivesEachChangeOnce() {
    create(
        Mode.V2_MOR,
        "TBLPROPERTIES ('write.parquet.row-group-size-bytes' = '4096', 'read.split.target-size' = '8192') AS SELECT id, xxhash64(id) AS v FROM range(6000)");
    assertRows("SELECT size(split_offsets) > 1 FROM db.t.data_files", "true");
    String since = " FROM db.t.changes WITH (`start-snapshot-id` = '" + head() + "')";
    run("DELETE FROM t WHERE id % 1000 = 7");
    run("INSERT OVERWRITE t SELECT * FROM t WHERE id % 1000 <> 8");
    assertRows(
        "SELECT _change_ordinal, _change_type, count(*), sum(id)" + since + " GROUP BY ALL",
        "0|DELETE|6|15042",
        "1|DELETE|6|15048");
  }

  @Test
  @EnabledIfSystemProperty(named = "serac.long", matches = "true")
  void aLargeCommitIsComparedInSeveralTasks() {
    create(Mode.V2_COW, "AS SELECT id % 500000 AS id FROM range(0, 1000000, 1, 4)");
    long start = head();
    run("UPDATE t SET id = id + 1 WHERE id % 1000 = 7");
    assertRows(
        "SELECT _change_type, id % 1000, count(*) FROM db.t.changes WITH (`start-snapshot-id` = '"
            + start
            + "') GROUP BY ALL",
        "DELETE|7|1000",
        "INSERT|8|1000");
  }

  @Test
  void aRangeFollowsItsBranchAndIsWholeOrRefused() {
    create(Mode.V2_COW, "AS SELECT 1 AS id");
    long first = head();
    long then = lake.load("t").currentSnapshot().timestampMillis();
    run("ALTER TABLE t CREATE BRANCH side");
    run("INSERT INTO db.t.branch_side VALUES (9)");
    run("INSERT INTO t VALUES (2)");
    long undone = head();
    run("CALL system.rollback_to_snapshot('t', " + first + ")");
    run("ALTER TABLE t RENAME COLUMN id TO code");
    run("ALTER TABLE t ADD COLUMN note STRING");
    run("INSERT INTO t VALUES (3, 'new')");
    long third = head();
    for (Engine engine : Engine.values()) {
      Result all = lake.query(engine, "SELECT * FROM db.t.changes");
      assertThat(all.schema().catalogString())
          .isEqualTo(
              "struct<code:int,note:string,_change_type:string,_change_ordinal:int,_commit_snapshot_id:bigint>");
      assertThat(all.rows()).containsExactly("1|NULL|INSERT|0|" + first, "3|new|INSERT|1|" + third);
    }
    assertRows("SELECT code FROM db.t.changes WITH (branch = 'side')", "1", "9");
    assertRows("SELECT code FROM db.t.changes WITH (`start-timestamp` = '" + then + "')", "3");
    assertRows("SELECT code FROM db.t.changes WITH (`end-timestamp` = '" + then + "')", "1");
    assertFails(
        "SELECT * FROM db.t.changes WITH (`start-snapshot-id` = '" + undone + "')",
        "SNAPSHOT_NOT_FOUND");
    assertFails(
        "SELECT * FROM db.t.changes WITH (`start-timestamp` = '1', `start-snapshot-id` = '1')",
        "INVALID_OPTION");
    for (String ignored :
        List.of(
            "* FROM t WITH (`start-timestamp` = '1')",
            "max(code) FROM t WITH (`end-timestamp` = '1')",
            "count(*) FROM t WITH (`net-changes` = 'true')",
            "* FROM db.t.changes WITH (branch = 'side', tag = 'side')")) {
      assertFails("SELECT " + ignored, "INVALID_OPTION");
    }

    run("ALTER TABLE t DROP BRANCH side");
    run("DELETE FROM t WHERE code = 1");
    lake.load("t").expireSnapshots().expireSnapshotId(first).commit();
    assertFails("SELECT * FROM db.t.changes", "SNAPSHOT_NOT_FOUND");
    assertFails(
        "SELECT * FROM db.t.changes WITH (`start-timestamp` = '" + then + "')",
        "SNAPSHOT_NOT_FOUND");
    assertRows(
        "SELECT code FROM db.t.changes WITH (`start-snapshot-id` = '" + first + "')", "3", "1");
    lake.load("t").expireSnapshots().expireSnapshotId(third).commit();
    assertFails(
        "SELECT * FROM db.t.changes WITH (`start-snapshot-id` = '" + third + "')",
        "SNAPSHOT_NOT_FOUND");
  }

  @Test
  void viewsGiveWhatIcebergsGive() {
    create(Mode.V2_COW, "AS SELECT * FROM VALUES (1, 'a'), (2, 'b'), (3, 'c') AS v(id, v)");
    run("UPDATE t SET v = 'x' WHERE id < 3");
    run("DELETE FROM t WHERE id = 2");
    for (String arguments : List.of("identifier_columns => array('id')", "net_changes => true")) {
      List<List<String>> results = new ArrayList<>();
      for (Engine engine : Engine.values()) {
        results.add(
            lake.query(
                    engine, "CALL system.create_changelog_view(table => 'db.t', " + arguments + ")")
                .rows());
        results.add(lake.query(engine, "SELECT * FROM t_changes").rows());
      }
      assertThat(results.subList(0, 2)).isEqualTo(results.subList(2, 4));
    }
    String call = "CALL system.create_changelog_view(table => 't', compute_updates => true";
    assertFails(call + ")", "INVALID_ARGUMENT");
    assertFails(
        call + ", identifier_columns => array('id'), net_changes => true)", "INVALID_ARGUMENT");
    run("INSERT INTO t VALUES (1, 'twin')");
    run("UPDATE t SET v = 'both' WHERE id = 1");
    run(call + ", identifier_columns => array('id'))");
    assertFails("SELECT * FROM t_changes", "INVALID_ARGUMENT");
  }

  private void create(Mode mode, String definition) {
    lake = new Lake(folder, mode);
    run("CREATE TABLE t " + definition);
  }

  private void run(String sql) {
    lake.run(Engine.SERAC, sql);
  }

  private long head() {
    return lake.load("t").currentSnapshot().snapshotId();
  }

  private void assertRows(String sql, String... expected) {
    assertThat(lake.query(Engine.SERAC, sql).rows())
        .as("%s", sql)
        .containsExactlyInAnyOrder(expected);
  }

  private void assertFails(String sql, String code) {
    assertThatThrownBy(() -> lake.query(Engine.SERAC, sql))
        .hasStackTraceContaining("SERAC_" + code);
  }
}
