package io.serac.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.constraints.Constraint;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AlterTableTest {
  private TwinCatalogs sql;

  @BeforeEach
  void open(@TempDir Path warehouse) {
    sql = TwinCatalogs.in(warehouse);
  }

  @Test
  void altersAsIcebergDoes() {
    String columns =
        " (id INT NOT NULL, f FLOAT, xs ARRAY<STRUCT<a: INT>>, m MAP<INT, STRUCT<a: INT>>)";
    sql.run("CREATE TABLE ours" + columns, "CREATE TABLE ice.db.theirs" + columns);

    for (String change :
        List.of(
            "ADD COLUMNS (p STRUCT<x: INT> COMMENT 'point' FIRST, q SMALLINT AFTER p)",
            "ADD COLUMNS (xs.element.b DATE FIRST, m.value.b STRING)",
            "RENAME COLUMN M.value.A TO z",
            "ALTER COLUMN id DROP NOT NULL",
            "ALTER COLUMN id TYPE BIGINT, f COMMENT 'ratio', xs.element.a TYPE BIGINT",
            "ALTER COLUMN f AFTER m",
            "DROP COLUMNS IF EXISTS q, absent, xs.element.b",
            "SET TBLPROPERTIES ('a' = '1', 'b' = '2', 'format-version' = '3')",
            "UNSET TBLPROPERTIES ('a')",
            "REPLACE COLUMNS (id STRING, other INT COMMENT 'new')")) {
      sql.run("ALTER TABLE ours " + change, "ALTER TABLE ice.db.theirs " + change);

      assertThat(sql.value("SHOW CREATE TABLE ours").replace("serac.", "ice.").replace("file:", ""))
          .as(change)
          .isEqualTo(sql.value("SHOW CREATE TABLE ice.db.theirs").replace("theirs", "ours"));
    }
  }

  @Test
  void format3PromotesVoidAndDates() {
    sql.run(
        "CREATE TABLE t TBLPROPERTIES ('format-version' = '3') AS SELECT NULL v, DATE '2024-01-02' d",
        "ALTER TABLE t ALTER COLUMN v TYPE INT, d TYPE TIMESTAMP_NTZ");

    assertThat(sql.rows("SELECT typeof(v), v, d FROM t"))
        .containsExactly("int|null|2024-01-02T00:00");
  }

  @Test
  void commentsOnATable() {
    sql.run("CREATE TABLE t (a INT)", "COMMENT ON TABLE t IS 'orders'");

    assertThat(sql.rows("DESCRIBE EXTENDED t")).contains("Comment|orders|");
  }

  @Test
  void defaultsFillOldRowsAndNewOnes() {
    sql.run(
        "CREATE TABLE t TBLPROPERTIES ('format-version' = '3') AS SELECT 1 id",
        """
        ALTER TABLE t ADD COLUMNS (n INT NOT NULL DEFAULT 2 + 3, s STRING DEFAULT 'it\\'s',
          d DECIMAL(5, 2) DEFAULT 1.5, ts TIMESTAMP DEFAULT TIMESTAMP '2024-01-02 03:04:05')
        """,
        "ALTER TABLE t ALTER COLUMN n SET DEFAULT 6, s DROP DEFAULT, d SET DEFAULT NULL",
        "INSERT INTO t (id) VALUES (2)");

    for (String table : List.of("t", "ice.db.t")) {
      assertThat(sql.rows("SELECT id, n, s, d, string(ts) FROM " + table))
          .containsExactlyInAnyOrder(
              "1|5|it's|1.50|2024-01-02 03:04:05", "2|6|null|null|2024-01-02 03:04:05");
    }
  }

  @Test
  void checkConstraintsGuardRowsAndColumns() {
    sql.run("CREATE TABLE t AS SELECT 1 a, 2 b");
    sql.refuses("NEW_CHECK_CONSTRAINT_VIOLATION", "ALTER TABLE t ADD CONSTRAINT c CHECK (a > 1)");
    sql.run("ALTER TABLE t ADD CONSTRAINT c CHECK (a > 0)");

    sql.refuses("CHECK_CONSTRAINT_VIOLATION", "INSERT INTO t VALUES (0, 0)");
    sql.refuses("SERAC_INVALID_SCHEMA", "ALTER TABLE t RENAME COLUMN a TO z");

    sql.run("ALTER TABLE t DROP CONSTRAINT c", "INSERT INTO t VALUES (0, 0)");
    assertThat(sql.value("SELECT count(*) FROM t")).isEqualTo("2");
  }

  @Test
  void aConstraintConflictsWithRowsWrittenSinceItWasChecked() throws Exception {
    sql.run("CREATE TABLE t (a INT)");
    TableCatalog catalog =
        (TableCatalog) sql.spark().sessionState().catalogManager().catalog("serac");
    Identifier id = Identifier.of(new String[] {"db"}, "t");
    TableChange add =
        TableChange.addConstraint(
            Constraint.check("c").predicateSql("a > 0").build(), catalog.loadTable(id).version());

    sql.run("INSERT INTO t VALUES (0)");

    assertThatThrownBy(() -> catalog.alterTable(id, add))
        .hasMessageContaining("SERAC_COMMIT_CONFLICT");
  }

  @Test
  void clusteringIsTheSortOrder() {
    sql.run("CREATE TABLE t (a INT, s STRUCT<k: INT>) CLUSTER BY (s.k, a)");
    assertThat(sql.rows("SHOW TBLPROPERTIES t"))
        .contains("sort-order|s.k ASC NULLS FIRST, a ASC NULLS FIRST")
        .isEqualTo(sql.rows("SHOW TBLPROPERTIES ice.db.t"));

    sql.run("ALTER TABLE t CLUSTER BY NONE");
    assertThat(sql.rows("SHOW TBLPROPERTIES t")).noneMatch(row -> row.startsWith("sort-order"));
  }

  @Test
  void refusesWhatTheCatalogOrTheFormatCannotDo() {
    sql.run("CREATE TABLE t (a INT)");

    sql.refuses("SERAC_UNSUPPORTED_FEATURE", "ALTER TABLE t SET LOCATION 'target/elsewhere'");
    sql.refuses("SERAC_UNSUPPORTED_FEATURE", "ALTER TABLE t RENAME TO db.u");
    sql.refuses("SERAC_UNSUPPORTED_TYPE", "ALTER TABLE t DEFAULT COLLATION UTF8_LCASE");
    sql.refuses("SERAC_INVALID_SCHEMA", "ALTER TABLE t ALTER COLUMN a TYPE DOUBLE");
    sql.refuses("SERAC_READ_ONLY", "ALTER TABLE db.t.branch_main ADD COLUMN b INT");
    sql.refuses("SERAC_READ_ONLY", "DROP TABLE db.t.files");
    sql.refuses("SERAC_READ_ONLY", "CREATE OR REPLACE TABLE db.t.branch_main (a INT)");
  }
}
