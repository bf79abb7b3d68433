package io.serac.it.foreign;

import static io.serac.it.foreign.ForeignCommit.row;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Suppliers;
import io.serac.it.lake.Engine;
import io.serac.it.lake.HeldCompaction;
import io.serac.it.lake.Lake;
import io.serac.it.lake.Mode;
import io.serac.it.lake.SharedSpark;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Serac reads, and changes, tables with the equality deletes that streaming engines write. */
@ExtendWith(SharedSpark.class)
class EqualityDeletesIT {
  private static final List<String> ID = List.of("id");

  @TempDir private Path folder;
  private Lake lake;

  @ParameterizedTest
  @EnumSource(names = "V1", mode = EnumSource.Mode.EXCLUDE)
  void rowLevelChangesReviveNoUpsertedRow(Mode mode) throws IOException {
    create(mode, "AS SELECT int(id), 'first' AS v FROM range(1, 6)");
    commit()
        .deleteKeys(ID, row(1), row(2), row(6))
        .insert(row(2, "passing"), row(2, "second"), row(6, "second"))
        .deleteInserted(0)
        .commit();
    assertRows("SELECT * FROM t", "2|second", "3|first", "4|first", "5|first", "6|second");

    run("UPDATE t SET v = v || '!' WHERE id <= 3");
    run(
        """
        MERGE INTO t USING (SELECT * FROM VALUES (1), (4), (6) AS v(id)) s ON t.id = s.id
        WHEN MATCHED AND s.id = 4 THEN DELETE WHEN MATCHED THEN UPDATE SET v = 'merged'
        WHEN NOT MATCHED THEN INSERT (id, v) VALUES (s.id, 'back')""");
    commit().deleteKeys(ID, row(3)).commit();

    assertRows("SELECT * FROM t", "1|back", "2|second!", "5|first", "6|merged");
    lake.assertEnginesAgree();
  }

  @ParameterizedTest
  @CsvSource({"V2_MOR, true", "V3_MOR, false"})
  void compactionFoldsInOldDeletesAndKeepsThoseThatRace(Mode mode, String keepsSequenceNumber)
      throws IOException {
    create(mode, "AS SELECT int(id), 'first' AS v FROM range(1, 5, 1, 2)");
    commit().deleteKeys(ID, row(1)).commit();
    ForeignCommit upsert = commit().deleteKeys(ID, row(3)).insert(row(3, "second"));
    Supplier<?> once =
        Suppliers.memoize(
            () -> {
              upsert.commit();
              return upsert;
            });
    HeldCompaction.run(
        false, Map.of("use-starting-sequence-number", keepsSequenceNumber), once::get);
    assertRows("SELECT * FROM t", "2|first", "3|second", "4|first");
    assertRows("SELECT count(*), count_if(content = 0) FROM db.t.files", "3|2");

    run("CALL system.rewrite_data_files('t', options => map('delete-file-threshold', '1'))");
    assertRows("SELECT count(*) FROM db.t.delete_files", "0");
    assertRows("SELECT * FROM t", "2|first", "3|second", "4|first");
    lake.assertEnginesAgree();
  }

  @ParameterizedTest
  @ValueSource(strings = {"orc", "avro"})
  void deletesOfBothKindsAreReadInOtherFormats(String format) throws IOException {
    create(Mode.V2_MOR, "AS SELECT int(id), 'first' AS v FROM range(1, 4)");
    lake.load("t").updateProperties().set("write.format.default", format).commit();
    commit()
        .deleteKeys(ID, row(1), row(2))
        .insert(row(2, "passing"), row(2, "second"), row(4, "second"))
        .deleteInserted(0)
        .commit();
    commit().deleteRows(ID, row(4, "second")).commit();

    assertRows("SELECT * FROM t", "2|second", "3|first");
    assertRows("SELECT DISTINCT lower(file_format) FROM db.t.delete_files", format);
  }

  @Test
  void deletesApplyWhenTheKeyIsNotReadAndStatisticsCouldAnswer() throws IOException {
    create(Mode.V2_MOR, "AS SELECT int(id), id * 10 AS v FROM range(1, 5)");
    commit().deleteRows(ID, row(1, 10L), row(4, 40L)).commit();

    assertRows("SELECT v FROM t WHERE v > 15", "20", "30");
    assertRows("SELECT count(*) FROM t", "2");
    assertRows("SELECT min(v), max(v) FROM t", "20|30");
    assertRows("SELECT v FROM t LIMIT 2", "20", "30");
    assertRows("SELECT v, _pos FROM t WHERE _deleted", "10|0", "40|3");
  }

  @ParameterizedTest
  @EnumSource(names = {"V2_COW", "V3_MOR"})
  void aDeleteReachesItsPartitionOrWithoutOneAll(Mode mode) throws IOException {
    create(mode, "(id INT, side STRING)");
    lake.load("t").updateSpec().addField("side").commit();
    run(
        "INSERT INTO t SELECT id, side FROM range(1, 4), VALUES ('north'), ('south'), (NULL) AS v(side)");
    commit()
        .in(1, "north")
        .deleteKeys(ID, row(1))
        .in(1, (Object) null)
        .deleteKeys(ID, row(2))
        .in(0)
        .deleteKeys(ID, row(3))
        .commit();
    assertRows("SELECT * FROM t", "2|north", "1|south", "2|south", "1|NULL");

    run("UPDATE t SET side = 'north' WHERE id = 1 AND side = 'south'");
    assertRows("SELECT id FROM t WHERE side = 'north'", "1", "2");
    lake.assertEnginesAgree();
  }

  @Test
  void nullsInKeysEqualOnlyNulls() throws IOException {
    create(
        Mode.V2_MOR,
        "AS SELECT * FROM VALUES (1, ''), (1, NULL), (0, NULL), (NULL, NULL), (NULL, 'x') AS v(id, tag)");
    commit().deleteKeys(List.of("id", "tag"), row(1, null), row(null, null)).commit();
    assertRows("SELECT * FROM t", "1|", "0|NULL", "NULL|x");

    commit().deleteKeys(ID, row((Object) null)).deleteKeys(List.of("tag"), row("")).commit();
    assertRows("SELECT * FROM t", "0|NULL");
  }

  @Test
  void keysOfEveryPrimitiveTypeMatch() throws IOException {
    create(
        Mode.V2_MOR,
        """
        AS SELECT id, true AS flag, CAST(-1.5 AS DECIMAL(30,2)) AS n, DATE '1969-12-31' AS day,
          TIMESTAMP '1970-01-01 00:00:01' AS ts, X'FF' AS bytes FROM range(2)""");
    commit()
        .deleteKeys(
            List.of("id", "flag", "n", "day", "ts", "bytes"),
            row(
                0L,
                true,
                new BigDecimal("-1.50"),
                LocalDate.ofEpochDay(-1),
                Instant.ofEpochSecond(1).atOffset(ZoneOffset.UTC),
                ByteBuffer.wrap(new byte[] {-1})))
        .commit();

    assertRows("SELECT id FROM t", "1");
  }

  @ParameterizedTest
  @EnumSource(names = {"V2_COW", "V2_MOR"})
  void aKeyCanBeInsideAStruct(Mode mode) throws IOException {
    create(
        mode, "AS SELECT id, named_struct('note', 'n' || id, 'code', int(id)) AS s FROM range(3)");
    commit().deleteKeys(List.of("s.code"), row(row(1))).commit();
    assertThat(lake.query(Engine.SERAC, "SELECT s.note FROM t").rows()).containsExactly("n0", "n2");

    run("UPDATE t SET s.code = 1 WHERE id > 0");
    assertRows("SELECT * FROM t", "0|{n0, 0}", "2|{n2, 1}");
  }

  @Test
  void aKeyCanBeRenamedWidenedAndDropped() throws IOException {
    create(Mode.V2_COW, "AS SELECT int(id), 'v' || id AS v FROM range(3)");
    commit().deleteKeys(ID, row(1)).commit();
    run("ALTER TABLE t RENAME COLUMN id TO code");
    run("ALTER TABLE t ALTER COLUMN code TYPE BIGINT");
    assertRows("SELECT * FROM t", "0|v0", "2|v2");

    run("ALTER TABLE t DROP COLUMN code");
    assertRows("SELECT * FROM t", "v0", "v2");
    run("UPDATE t SET v = 'changed' WHERE v > 'v0'");
    assertRows("SELECT * FROM t", "v0", "changed");
  }

  @Test
  void aKeyThatOldFilesLackIsNullThere() throws IOException {
    create(Mode.V2_MOR, "AS SELECT 'old' AS v");
    run("ALTER TABLE t ADD COLUMN id INT");
    run("INSERT INTO t VALUES ('new', 1)");
    commit().deleteKeys(ID, row((Object) null)).commit();

    assertRows("SELECT v FROM t", "new");
  }

  @ParameterizedTest
  @EnumSource(names = {"V2_MOR", "V3_MOR"})
  void theChangeFeedGivesTheRowsThatKeysDeleted(Mode mode) throws IOException {
    create(mode, "AS SELECT int(id), 'first' AS v FROM range(1, 4)");
    commit()
        .deleteKeys(ID, row(1), row(2), row(9))
        .insert(row(1, "first"), row(2, "passing"), row(2, "second"))
        .deleteInserted(1)
        .commit();
    commit().deleteKeys(ID, row(2), row(3)).commit();
    String sql =
        "SELECT _change_ordinal, _change_type, id, v FROM db.t.changes WHERE _change_ordinal > 0";
    assertThat(lake.query(Engine.SERAC, sql).rows())
        .containsExactly(
            "1|DELETE|2|first", "1|INSERT|2|second", "2|DELETE|2|second", "2|DELETE|3|first");
  }

  private void create(Mode mode, String definition) {
    lake = new Lake(folder, mode);
    run("CREATE TABLE t " + definition);
  }

  private void run(String sql) {
    lake.run(Engine.SERAC, sql);
  }

  private ForeignCommit commit() {
    return new ForeignCommit(lake.load("t"));
  }

  private void assertRows(String sql, String... expected) {
    assertThat(lake.agreedRows(sql)).as("%s", sql).containsExactlyInAnyOrder(expected);
  }
}
