package io.serac.spark.upsert;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.spark.testing.Lake;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpsertTest {
  private Lake lake;

  @BeforeEach
  void start(@TempDir Path warehouse) {
    lake = Lake.in(warehouse);
  }

  @Test
  void oneTaskWritesRowsAndRememberedDeletesInFormatTwo() {
    lake.run(
        "CREATE TABLE t (id INT, seq INT, gone BOOLEAN, PRIMARY KEY (id)) TBLPROPERTIES ('format-version' = '2')",
        """
        ALTER TABLE t SET TBLPROPERTIES ('serac.upsert.enabled' = 'true',
          'serac.upsert.order-by' = 'seq', 'serac.upsert.delete-column' = 'gone')""",
        "SET spark.serac.maxDriverUpsertRows=0",
        "INSERT INTO t VALUES (1, 5, false), (2, 5, true)",
        "INSERT INTO t VALUES (2, 4, false)");

    assertThat(lake.rows("SELECT * FROM t")).containsExactly("1|5|false");
  }

  @Test
  void findsKeysInEveryBlockOfALargeFile() {
    lake.run(
        "CREATE TABLE t (id BIGINT, v INT, PRIMARY KEY (id)) TBLPROPERTIES ('serac.upsert.enabled' = 'true')",
        "INSERT INTO t SELECT id, 0 FROM range(1048577)",
        "INSERT INTO t VALUES (0, 1), (1048576, 1)");

    assertThat(lake.rows("SELECT count(*), sum(v) FROM t")).containsExactly("1048577|2");
  }
}
