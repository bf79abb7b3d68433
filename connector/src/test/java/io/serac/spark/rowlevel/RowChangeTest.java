package io.serac.spark.rowlevel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.spark.testing.Lake;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowChangeTest {
  private Lake lake;

  @BeforeEach
  void start(@TempDir Path warehouse) {
    lake = Lake.in(warehouse);
  }

  @ParameterizedTest
  @ValueSource(strings = {"copy-on-write", "merge-on-read"})
  void handsManyPositionsOverInFilesAndRemovesThose(String mode) throws IOException {
    lake.run(
        "CREATE TABLE t TBLPROPERTIES ('write.delete.mode' = '%s') AS SELECT id FROM range(0, 1000, 1, 3)"
            .formatted(mode),
        "SET spark.serac.maxDriverPositions=0",
        "DELETE FROM t WHERE id % 3 > 0");

    assertThat(lake.rows("SELECT count(*), sum(id % 3) FROM t")).containsExactly("334|0");
    assertThat(lake.files()).noneMatch(file -> file.toString().endsWith(".tmp"));
  }

  @Test
  void smallCopyOnWriteUpdatesLeaveNoSmallFiles() throws IOException {
    lake.run(
        "CREATE TABLE t AS SELECT id, 0 v FROM range(100)",
        "UPDATE t SET v = 1 WHERE id = 5",
        "UPDATE t SET v = 2 WHERE id = 6");

    assertThat(lake.rows("SELECT record_count FROM lake.db.t.files")).containsExactly("100");
    assertThat(lake.files().stream().filter(file -> file.toString().endsWith(".parquet")))
        .hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"copy-on-write", "merge-on-read"})
  void aMergeReadsItsSourceOnce(String mode) {
    lake.run(
        "CREATE TABLE t TBLPROPERTIES ('write.merge.mode' = '%s') AS SELECT id, 'old' v FROM range(0, 100, 1, 4)"
            .formatted(mode));
    // It claims to be deterministic, as a JDBC source does, but each call gives another key.
    Shifting.NEXT.set(0);
    lake.spark().udf().register("shifting", new Shifting(), DataTypes.LongType);

    lake.run(
        "MERGE INTO t USING (SELECT shifting(id) id, 'new' v FROM range(5)) s ON t.id <=> s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *");

    assertThat(lake.rows("SELECT id FROM t WHERE v = 'new'"))
        .containsExactlyInAnyOrder("0", "30", "60", "90", "120");
    assertThat(lake.rows("SELECT count(*), count(DISTINCT id) FROM t")).containsExactly("101|101");
  }

  private static final class Shifting implements UDF1<Long, Long> {
    private static final long serialVersionUID = 1L;
    static final AtomicLong NEXT = new AtomicLong();

    @Override
    public Long call(Long unused) {
      return NEXT.getAndAdd(30);
    }
  }

  @Test
  void refusesMergeOnReadInFormatOne() {
    lake.run(
        "CREATE TABLE t TBLPROPERTIES ('format-version' = '1', 'write.delete.mode' = 'merge-on-read') AS SELECT id FROM range(5)");

    assertThatThrownBy(() -> lake.run("DELETE FROM t WHERE id = 1"))
        .hasMessageContaining("[SERAC_UNSUPPORTED_FEATURE]")
        .hasMessageContaining("format-version");
  }

  @Test
  void showsDeletedRowsToAQueryThatAsksForThem() {
    lake.run(
        "CREATE TABLE t TBLPROPERTIES ('write.delete.mode' = 'merge-on-read') AS SELECT id FROM range(3)",
        "DELETE FROM t WHERE id = 1");

    assertThat(lake.rows("SELECT id, _deleted FROM t"))
        .containsExactly("0|false", "1|true", "2|false");
  }
}
