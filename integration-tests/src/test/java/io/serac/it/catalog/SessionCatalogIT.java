package io.serac.it.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.it.lake.HiveSession;
import io.serac.it.lake.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.SparkThrowable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code SeracSessionCatalog}, beside Spark's own client on the embedded metastore. */
@ExtendWith(SharedSpark.class)
class SessionCatalogIT {
  @TempDir Path folder;

  @Test
  void everythingElseBehavesAsInPlainSpark() throws IOException {
    String script = Files.readString(Path.of("src/test/resources/plain-spark.sql"));
    List<String> plain =
        transcript(HiveSession.plain(folder.resolve("a")), folder.resolve("a"), script);
    List<String> ours =
        transcript(HiveSession.withSerac(folder.resolve("b")), folder.resolve("b"), script);

    assertThat(ours).containsExactlyElementsOf(plain);
    assertThat(plain)
        .allMatch(
            line -> line.contains("-- fails") == line.contains("=> error"), "fails where it says");
  }

  /** Each statement with its rows or error condition, and the tables' folders after it. */
  private static List<String> transcript(HiveSession session, Path folder, String script)
      throws IOException {
    List<String> lines = new ArrayList<>();
    for (String statement :
        script.lines().filter(line -> !line.isBlank() && !line.startsWith("--")).toList()) {
      String outcome;
      try {
        outcome = session.rows(statement.replace("${db}", session.database())).toString();
      } catch (Exception e) {
        outcome = "error " + (e instanceof SparkThrowable spark ? spark.getCondition() : e);
      }
      try (Stream<Path> children = Files.list(folder)) {
        outcome += children.map(Path::getFileName).sorted().toList();
      }
      lines.add(
          statement
              + " => "
              + outcome.replace(session.database(), "DB").replace(folder.toString(), "FOLDER"));
    }
    return lines;
  }

  @Test
  void noTableLeavesTheDatabaseWhoseFolderHoldsIt() {
    String other = HiveSession.withSerac(folder.resolve("other")).database();
    HiveSession session = HiveSession.withSerac(folder.resolve("db"));
    session.run(
        "CREATE TABLE inside (a INT) USING serac",
        "CREATE TABLE outside (a INT) USING serac LOCATION '" + folder.resolve("db2") + "'",
        "ALTER TABLE inside RENAME TO renamed",
        "ALTER TABLE outside RENAME TO " + other + ".outside");

    assertThatThrownBy(() -> session.run("ALTER TABLE renamed RENAME TO " + other + ".renamed"))
        .hasMessageContaining("[SERAC_UNSUPPORTED_FEATURE]");
    assertThat(session.rows("SHOW TABLES IN " + other)).containsExactly(other + "|outside|false");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hive", "filesystem", "jdbc"})
  void servesSeracTablesBesideSparks(String type) {
    Map<String, String> options = new HashMap<>(Map.of("type", type));
    if (!type.equals("hive")) {
      options.putAll(
          Map.of("warehouse", folder + "/lake", "uri", "jdbc:sqlite:" + folder + "/catalog.db"));
    }
    HiveSession session = HiveSession.withSerac(folder.resolve("db"), options);
    String db = session.database();
    session.run(
        "CREATE TABLE theirs USING parquet AS SELECT 1 id",
        "CREATE TABLE ours USING iceberg PARTITIONED BY (bucket(4, id)) AS SELECT id, 'a' v FROM theirs",
        "ALTER TABLE ours ADD COLUMN first DATE FIRST",
        "UPDATE ours SET v = 'b'",
        "CREATE VIEW joined AS SELECT v FROM ours JOIN theirs USING (id)");

    assertThat(session.rows("SELECT * FROM joined")).containsExactly("b");
    assertThat(session.rows("SHOW TABLES"))
        .containsExactly(db + "|joined|false", db + "|ours|false", db + "|theirs|false");
    assertThat(
            session.rows(
                "SELECT system.truncate(10, 42), spark_catalog.system.years(DATE '1972-01-01')"))
        .containsExactly("40|2");

    String first =
        session
            .rows("SELECT snapshot_id FROM " + db + ".ours.snapshots WHERE parent_id IS NULL")
            .get(0);
    assertThat(session.rows("SELECT v FROM ours VERSION AS OF " + first)).containsExactly("a");
    session.run("CALL system.rollback_to_snapshot('ours', " + first + ")");
    assertThat(session.rows("SELECT v FROM ours")).containsExactly("a");

    assertThatThrownBy(
            () -> session.run("CREATE OR REPLACE TABLE theirs USING serac AS SELECT 2 id"))
        .hasMessageContaining("[SERAC_TABLE_EXISTS]");
    assertThatThrownBy(() -> session.run("ALTER TABLE ours RENAME TO theirs"))
        .hasMessageContaining("[SERAC_TABLE_EXISTS]");
    assertThat(session.rows("SELECT * FROM theirs")).containsExactly("1");

    session.run("DROP VIEW joined", "DROP TABLE theirs");
    session.run("DROP TABLE ours", "CREATE TABLE ours (a INT) USING parquet");
    assertThatThrownBy(() -> session.run("CALL system.undrop('ours')"))
        .hasMessageContaining("[SERAC_TABLE_EXISTS]");
    session.run("DROP TABLE ours", "CALL system.undrop('ours')");
    assertThat(session.rows("SELECT v FROM ours")).containsExactly("a");
    assertThatThrownBy(() -> session.run("DROP DATABASE " + db))
        .hasMessageContaining("[SCHEMA_NOT_EMPTY]");
    session.run("DROP TABLE ours PURGE");
    assertThat(session.rows("SHOW TABLES")).isEmpty();
    assertThat(folder.resolve("db"))
        .isDirectoryNotContaining(left -> !left.endsWith(".serac-drops-hive"));
  }
}
