package io.serac.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.core.codec.MetadataJson;
import io.serac.core.metadata.TableMetadata;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CreateTableTest {
  private static final String V3 = " TBLPROPERTIES ('format-version' = '3')";

  @TempDir Path warehouse;
  private TwinCatalogs sql;

  @BeforeEach
  void open() {
    sql = TwinCatalogs.in(warehouse);
  }

  @Test
  void definesTheTableThatIcebergWould() throws IOException {
    String definition =
        """
         (id BIGINT NOT NULL COMMENT 'key', tiny TINYINT, code CHAR(3), `a b` VARCHAR(9),
          price DECIMAL(9, 2), t1 TIMESTAMP, t2 TIMESTAMP_NTZ, t3 TIMESTAMP, d DATE,
          s STRUCT<k: INT NOT NULL COMMENT 'inner', xs: ARRAY<STRUCT<z: BINARY>>>,
          m MAP<STRING, ARRAY<FLOAT>>)
        USING iceberg COMMENT 'all sorts' TBLPROPERTIES ('x' = 'y')
        PARTITIONED BY (`a b`, s.k, bucket(4, id), truncate(2, code), TRUNCATE(price, 10),
          date_hour(t1), date(t2), Month(t3), years(d))
        """;
    sql.run("CREATE TABLE ours" + definition, "CREATE TABLE ice.db.theirs" + definition);

    assertThat(stored("ours")).isEqualTo(stored("theirs"));
    assertThat(sql.rows("DESCRIBE ours")).isEqualTo(sql.rows("DESCRIBE ice.db.ours"));
    assertThat(sql.rows("SHOW TBLPROPERTIES ours"))
        .isEqualTo(sql.rows("SHOW TBLPROPERTIES ice.db.ours"));
  }

  private List<Object> stored(String table) throws IOException {
    Path file = warehouse.resolve("db/" + table + "/metadata/v1.metadata.json");
    TableMetadata metadata = MetadataJson.parse(file.toString(), Files.readAllBytes(file));
    return List.of(metadata.schemas(), metadata.specs(), metadata.properties());
  }

  @Test
  void showCreateTableRuns() {
    sql.run(
        """
        CREATE TABLE t (`o``dd` INT NOT NULL DEFAULT -1 COMMENT 'it\\'s', ts TIMESTAMP,
          s STRUCT<`k.1`: STRING>, CONSTRAINT small CHECK (`o``dd` < 10))
        PARTITIONED BY (bucket(2, `o``dd`), hours(ts), truncate(3, s.`k.1`)) COMMENT 'c'
        """
            + V3);
    String statement = sql.value("SHOW CREATE TABLE t");

    sql.run("DROP TABLE t", statement);

    assertThat(sql.value("SHOW CREATE TABLE t"))
        .isEqualTo(statement)
        .contains("DEFAULT -1", "CONSTRAINT small", "truncate(3, s.`k.1`)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "UNSUPPORTED_TYPE | (a ARRAY<STRING COLLATE UTF8_LCASE>)",
        "UNSUPPORTED_TYPE | (a INTERVAL DAY)",
        "UNSUPPORTED_TYPE | (a VARIANT)",
        "UNSUPPORTED_TYPE | AS SELECT NULL a",
        "UNSUPPORTED_FEATURE | (a INT) USING csv",
        "UNSUPPORTED_FEATURE | (a INT DEFAULT 1)",
        "UNSUPPORTED_FEATURE | (a DATE DEFAULT current_date())" + V3,
        "UNSUPPORTED_FEATURE | (a ARRAY<INT> DEFAULT array(1))" + V3,
        "UNSUPPORTED_FEATURE | (a INT UNIQUE)",
        "UNSUPPORTED_FEATURE | (a INT) LOCATION 'target/elsewhere'",
        "INVALID_PARTITIONING | (a INT) PARTITIONED BY (week(a))",
        "INVALID_PARTITIONING | (a INT, b INT) PARTITIONED BY (bucket(2, a, b))",
        "INVALID_PARTITIONING | (a INT) PARTITIONED BY (truncate('x', a))",
        "INVALID_OPTION | (a INT) TBLPROPERTIES ('write.parquet.compression-codec' = 'zip')",
        "INVALID_OPTION | (a INT) TBLPROPERTIES ('write.merge.mode' = 'both')"
      })
  void refuses(String condition, String definition) {
    sql.refuses("SERAC_" + condition, "CREATE TABLE t " + definition);

    assertThat(sql.rows("SHOW TABLES")).isEmpty();
  }

  @Test
  void refusesASchemaThatIsTooDeep() {
    String type = "ARRAY<".repeat(100) + "INT" + ">".repeat(100);

    sql.refuses("SERAC_LIMIT_EXCEEDED", "CREATE TABLE t (a " + type + ")");
  }

  @Test
  void aFailedQueryLeavesNeitherTableNorFile() throws IOException {
    assertThatThrownBy(
            () ->
                sql.run(
                    "CREATE TABLE t AS SELECT IF(id = 7, raise_error('boom'), id) a FROM range(9)"))
        .hasMessageContaining("boom");

    assertThat(sql.rows("SHOW TABLES")).isEmpty();
    assertThat(sql.rows("SHOW NAMESPACES IN db")).isEmpty();
    assertThat(dataFiles()).isZero();
  }

  @Test
  void replacesInOneCommitAndKeepsHistory() {
    sql.refuses("TABLE_OR_VIEW_NOT_FOUND", "REPLACE TABLE t AS SELECT 1 a");
    sql.run("CREATE OR REPLACE TABLE t AS SELECT 1 a");
    String first = sql.value("SELECT snapshot_id FROM db.t.snapshots");
    sql.refuses("TABLE_OR_VIEW_ALREADY_EXISTS", "CREATE TABLE t (a INT)");

    sql.run("REPLACE TABLE t PARTITIONED BY (a) AS SELECT 'x' a, 2 b");
    assertThat(sql.rows("SELECT * FROM ice.db.t")).containsExactly("x|2");
    assertThat(sql.rows("SELECT * FROM t VERSION AS OF " + first)).containsExactly("1");
    assertThat(sql.rows("SELECT file FROM db.t.metadata_log_entries")).hasSize(2);

    sql.run("REPLACE TABLE t (a INT, b INT DEFAULT 7)" + V3, "INSERT INTO t (a) VALUES (3)");
    assertThat(sql.rows("SELECT * FROM t")).containsExactly("3|7");
  }

  @Test
  void aReplacementThatConflictsDeletesItsFiles() throws IOException {
    sql.run("CREATE TABLE t AS SELECT 1 a");
    Path metadata = warehouse.resolve("db/t/metadata");
    sql.run("ALTER TABLE t ADD COLUMN b INT");
    // The rival's commit is put back while the query runs.
    String rival = metadata.resolve("v2.metadata.json").toString();
    Files.move(Path.of(rival), Path.of(rival + ".aside"));
    Files.writeString(metadata.resolve("version-hint.text"), "1");
    UDF0<String> interfere = () -> Files.move(Path.of(rival + ".aside"), Path.of(rival)).toString();
    sql.spark().udf().register("interfere", interfere, DataTypes.StringType);

    sql.refuses("SERAC_COMMIT_CONFLICT", "REPLACE TABLE t AS SELECT interfere() c");

    assertThat(sql.rows("SELECT * FROM t")).containsExactly("1|null");
    assertThat(dataFiles()).isOne();
  }

  @Test
  void replacesATableWithAQueryOnItselfOrWithNoRows() {
    sql.run(
        "CREATE TABLE t (a INT, CONSTRAINT c CHECK (a > 0))" + V3,
        "INSERT INTO t VALUES (1)",
        "CREATE OR REPLACE TABLE t AS SELECT -bigint(a) a FROM t");
    assertThat(sql.rows("SELECT * FROM ice.db.t")).containsExactly("-1");

    sql.run("REPLACE TABLE t AS SELECT a b FROM t WHERE false");
    assertThat(sql.rows("SELECT b FROM ice.db.t")).isEmpty();
  }

  @Test
  void aQueryPassesOnNoDefaults() {
    sql.run("CREATE TABLE source (a INT DEFAULT 1)" + V3, "CREATE TABLE t AS SELECT * FROM source");

    assertThat(sql.value("SHOW CREATE TABLE t")).doesNotContain("DEFAULT");
  }

  @Test
  void onlyPurgeDeletesData() throws IOException {
    sql.run("CREATE TABLE kept AS SELECT 1 a", "DROP TABLE kept");
    sql.run("CREATE TABLE t TBLPROPERTIES ('gc.enabled' = 'false') AS SELECT 1 a");
    sql.refuses("SERAC_UNSAFE_CLEANUP", "DROP TABLE t PURGE");
    assertThat(dataFiles()).isEqualTo(2);

    sql.run("ALTER TABLE t UNSET TBLPROPERTIES ('gc.enabled')", "DROP TABLE t PURGE");

    assertThat(sql.rows("SHOW TABLES")).isEmpty();
    assertThat(dataFiles()).isOne();
    assertThat(warehouse.resolve("db/t")).doesNotExist();
  }

  @Test
  void aDamagedTableCanBeDropped() throws IOException {
    sql.run("CREATE TABLE t (a INT)");
    Files.writeString(warehouse.resolve("db/t/metadata/v2.metadata.json"), "{");
    sql.refuses("SERAC_CORRUPT_FILE", "SELECT * FROM t");

    sql.run("DROP TABLE t");

    assertThat(sql.rows("SHOW TABLES")).isEmpty();
  }

  private long dataFiles() throws IOException {
    try (Stream<Path> files = Files.walk(warehouse)) {
      return files.filter(file -> file.toString().endsWith(".parquet")).count();
    }
  }
}
