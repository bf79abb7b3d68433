package io.serac.it.extensions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.it.lake.Engine;
import io.serac.it.lake.Lake;
import io.serac.it.lake.Mode;
import io.serac.it.lake.SharedSpark;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Which text the extension takes for its own. */
@ExtendWith(SharedSpark.class)
class RecognitionIT {
  private Lake lake;
  private SparkSession spark;

  @BeforeEach
  void createTable(@TempDir Path folder) {
    lake = new Lake(folder, Mode.V2_COW);
    spark = SparkSession.active();
    lake.run(Engine.SERAC, "CREATE TABLE t PARTITIONED BY (write) AS SELECT 1 AS write");
  }

  @Test
  void caseCommentsVariablesAndOddNamesAreUnderstood() {
    spark.conf().set("suffix", "é");
    spark.sql(
        "/* a /* nested */ one */ aLtEr -- x\n Table serac . `db`.t create/**/tag `a``'; --` ;;");
    spark.sql("ALTER TABLE t CREATE TAG tag_${suffix}");
    spark.sql("ALTER TABLE t CREATE BRANCH branch");

    assertThat(lake.load("t").refs()).containsOnlyKeys("main", "a`'; --", "tag_é", "branch");
  }

  @Test
  void aSyntaxErrorSaysWhere() {
    assertThatThrownBy(() -> spark.sql("ALTER TABLE t\n  CREATE TAG v1 RETAIN 3 WEEKS"))
        .hasMessageContainingAll("[SERAC_INVALID_SYNTAX]", "'WEEKS' at line 2, column 26");
    assertThatThrownBy(() -> spark.sql("ALTER TABLE t WRITE ORDERED BY"))
        .hasMessageContainingAll("[SERAC_INVALID_SYNTAX]", "ends too early, at line 1, column 31");
    assertThatThrownBy(
            () -> spark.sql("ALTER TABLE t CREATE TAG v AS OF VERSION 99999999999999999999"))
        .hasMessageContainingAll("[SERAC_INVALID_SYNTAX]", "too large");
  }

  @Test
  void explainRunsNothing() {
    spark.sql("CREATE VIEW v AS SELECT 1 AS x");
    List<String> before =
        lake.query(Engine.SERAC, "SELECT file FROM db.t.metadata_log_entries").rows();
    for (String statement :
        List.of(
            "ALTER TABLE t CREATE TAG v1",
            "EXTENDED ALTER TABLE t WRITE ORDERED BY write",
            "FORMATTED ALTER TABLE t DROP PARTITION (write = 1)",
            "ANALYZE TABLE t COMPUTE STATISTICS FOR ALL COLUMNS",
            "CREATE VIEW w AS SELECT 1 AS x",
            "DROP VIEW v")) {
      assertThat(spark.sql("EXPLAIN " + statement).first().getString(0))
          .contains("Physical Plan", "Call")
          .doesNotContain("Error");
    }

    assertThat(lake.query(Engine.SERAC, "SELECT file FROM db.t.metadata_log_entries").rows())
        .isEqualTo(before);
    assertThat(lake.query(Engine.SERAC, "SHOW VIEWS").rows()).containsExactly("db|v|false");
  }

  @Test
  void otherStatementsKeepTheirParametersAndErrors() {
    assertThat(spark.sql("SELECT ? + 1", new Object[] {2}).first().getInt(0)).isEqualTo(3);
    spark.sql("ALTER TABLE t SET TBLPROPERTIES ('k' = :value)", Map.of("value", "v"));
    assertThat(lake.load("t").properties()).containsEntry("k", "v");
    assertThatThrownBy(() -> spark.sql("ALTER TABLE t RENAME")).isInstanceOf(ParseException.class);
    assertThatThrownBy(() -> spark.sql("DESCRIBE t AS JSON"))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("[DESCRIBE_JSON_NOT_EXTENDED]");
  }

  @Test
  void statementsRunUnderExecuteImmediate() {
    spark.sql("EXECUTE IMMEDIATE 'ALTER TABLE t CREATE TAG v1'");

    assertThat(lake.load("t").refs()).containsKey("v1");
  }

  @Test
  void sparksOwnStatementsRunInsideScripts() {
    spark.sql(
        "BEGIN CREATE VIEW v AS SELECT 1 AS x; ALTER TABLE t DROP PARTITION (write = 1); END");

    assertThat(lake.query(Engine.SERAC, "SELECT x FROM v UNION ALL SELECT 2 FROM t").rows())
        .containsExactly("1");
  }
}
