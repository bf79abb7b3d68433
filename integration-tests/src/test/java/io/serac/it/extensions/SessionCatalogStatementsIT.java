package io.serac.it.extensions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.it.lake.HiveSession;
import io.serac.it.lake.SharedSpark;
import io.serac.spark.SeracCatalog;
import java.nio.file.Path;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedSpark.class)
class SessionCatalogStatementsIT {
  @Test
  void onlySeracsTablesAreClaimed(@TempDir Path folder) {
    HiveSession hive = HiveSession.withSerac(folder);
    hive.run(
        "CREATE TABLE ours (id INT, p INT) USING serac",
        "ALTER TABLE ours ADD PARTITION FIELD p",
        "INSERT INTO ours VALUES (1, 1), (2, 2)",
        "ALTER TABLE ours DROP PARTITION (p = 1)",
        "CREATE TABLE sparks (id INT, p INT) USING parquet PARTITIONED BY (p)",
        "ALTER TABLE sparks ADD PARTITION (p = 1) PARTITION (p = NULL)",
        "ALTER TABLE sparks DROP PARTITION (p = 1)",
        "CREATE VIEW v AS SELECT id FROM ours");

    assertThat(hive.rows("SHOW PARTITIONS ours")).containsExactly("p=2");
    assertThat(hive.rows("SHOW PARTITIONS sparks")).containsExactly("p=__HIVE_DEFAULT_PARTITION__");
    assertThat(hive.rows("SELECT * FROM v")).containsExactly("2");
    assertThat(hive.rows("DESCRIBE EXTENDED v")).contains("Type|VIEW|");
    assertThatThrownBy(() -> hive.run("EXPLAIN ALTER TABLE sparks CREATE TAG x"))
        .isInstanceOf(ParseException.class);
  }

  @Test
  void partitionFieldsThatDifferOnlyInCaseMustBeSpelledExactly(@TempDir Path folder) {
    HiveSession hive = HiveSession.withSerac(folder);
    hive.run(
        "CREATE TABLE t (a DATE, b DATE) USING serac",
        "ALTER TABLE t ADD PARTITION FIELD years(a) AS era",
        "ALTER TABLE t DROP PARTITION FIELD era",
        "ALTER TABLE t ADD PARTITION FIELD years(b) AS ERA",
        "INSERT INTO t VALUES (DATE '2010', DATE '2020'), (DATE '2020', DATE '2010')",
        "ALTER TABLE t DROP PARTITION (ERA = '2010')");

    assertThatThrownBy(() -> hive.run("ALTER TABLE t DROP PARTITION (Era = '2010')"))
        .hasMessageContaining("only in letter case");
    assertThat(hive.rows("SELECT * FROM t")).containsExactly("2010-01-01|2020-01-01");
  }

  @Test
  void aViewThatIsAlreadyInIcebergsFormatStaysInIt(@TempDir Path folder) {
    HiveSession hive = HiveSession.withSerac(folder);
    hive.spark().conf().set("spark.sql.catalog.metastore", SeracCatalog.class.getName());
    String fullName = "metastore." + hive.database() + ".v";
    hive.run(
        "CREATE VIEW " + fullName + " AS SELECT 1 AS x",
        "CREATE OR REPLACE VIEW v AS SELECT 2 AS y");

    assertThat(hive.rows("SELECT y FROM v UNION ALL SELECT y FROM " + fullName))
        .containsExactly("2", "2");
    hive.run("DROP VIEW v");
    assertThat(hive.rows("SHOW VIEWS")).isEmpty();
  }
}
