package io.serac.it.rest;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.it.lake.SharedSpark;
import io.serac.it.servers.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import scala.jdk.javaapi.CollectionConverters;

/** SQL through a REST catalog, with Iceberg's Spark runtime on the same server. */
@ExtendWith(SharedSpark.class)
class RestSparkIT {
  @TempDir Path folder;
  private Session session;

  @BeforeEach
  void open() {
    session = Session.active();
  }

  @Test
  void aTablesWholeLife() throws IOException {
    try (RestServer server = new RestServer(folder)) {
      session.addSerac("ours", Map.of("type", "rest", "uri", server.uri()));
      session.addPeer(
          "theirs",
          Map.of("type", "rest", "uri", server.uri(), "io-impl", PlainFiles.class.getName()));

      session.run(
          "CREATE NAMESPACE ours.db",
          "USE ours.db",
          "CREATE TABLE t PARTITIONED BY (truncate(10, id)) TBLPROPERTIES ('format-version' = 3, 'write.merge.mode' = 'merge-on-read') AS VALUES (1, 'a'), (2, 'b') AS v(id, v)",
          "ALTER TABLE theirs.db.t CREATE BRANCH old",
          "MERGE INTO t USING (SELECT * FROM VALUES (2, 'B'), (3, 'C') AS x(id, v)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *",
          "INSERT INTO theirs.db.t VALUES (4, 'd')",
          "INSERT INTO db.t.branch_old VALUES (9, 'z')");
      assertThat(session.rows("SELECT * FROM theirs.db.t"))
          .containsExactlyInAnyOrder("1|a", "2|B", "3|C", "4|d");

      String paths = "SELECT file_path FROM db.t.data_files";
      List<String> onlyOnMain = session.rows(paths + " EXCEPT " + paths + " VERSION AS OF 'old'");
      assertThat(onlyOnMain).isNotEmpty();
      session.run("REPLACE TABLE t AS SELECT 5 id, 'e' w");
      assertThat(
              session
                  .rows(
                      "CALL system.expire_snapshots('db.t', older_than => TIMESTAMP '2999-01-01')")
                  .get(0))
          .startsWith(onlyOnMain.size() + "|1|");
      assertThat(session.rows("SELECT * FROM t")).containsExactly("5|e");
      assertThat(session.rows("SELECT id FROM t VERSION AS OF 'old'"))
          .containsExactlyInAnyOrder("1", "2", "9");

      session.run("ALTER TABLE t RENAME TO db.u", "DROP TABLE u PURGE");
      try (Stream<Path> files = Files.walk(folder.resolve("warehouse"))) {
        assertThat(files.filter(Files::isRegularFile)).isEmpty();
      }
    }
  }

  @Test
  void aViewReadsItsTable() throws IOException {
    try (RestServer server = new RestServer(folder)) {
      session.addSerac("ours", Map.of("type", "rest", "uri", server.uri()));
      session.run(
          "CREATE NAMESPACE ours.db",
          "USE ours.db",
          "CREATE TABLE t AS SELECT 1 id",
          "CREATE VIEW next AS SELECT id + 1 id FROM t");
      assertThat(session.rows("SELECT * FROM next")).containsExactly("2");
      assertThat(server.behind().loadView(TableIdentifier.of("db", "next")).sqlFor("spark").sql())
          .contains("id + 1");
    }
  }

  @Test
  void sparkShowsNoSecret() throws IOException {
    try (RestServer server = new RestServer(folder)) {
      server.always(
          "POST .*/tokens", (call, behind) -> Answer.of(Map.of("access_token", "hunter2")));
      server.always(
          BareClient.LOAD,
          (call, behind) ->
              call.header("X-Key").isEmpty()
                  ? Answer.error(401, "")
                  : behind
                      .get()
                      .with(
                          Map.of(
                              "config",
                              Map.of(
                                  "s3.access-key-id", "id", "s3.secret-access-key", "hunter2"))));
      session.addSerac(
          "ours",
          Map.of(
              "type",
              "rest",
              "uri",
              server.uri(),
              "credential",
              "me:hunter2",
              "header.X-Key",
              "hunter2"));
      session.run("CREATE NAMESPACE ours.db", "CREATE TABLE ours.db.t (id INT)");

      for (String statement :
          List.of(
              "SET",
              "SET spark.sql.catalog.ours.credential",
              "DESCRIBE EXTENDED ours.db.t",
              "SHOW CREATE TABLE ours.db.t",
              "EXPLAIN EXTENDED DELETE FROM ours.db.t WHERE id % 2 = 0",
              "EXPLAIN EXTENDED CREATE TABLE ours.db.u AS SELECT * FROM ours.db.t",
              "EXPLAIN EXTENDED CALL ours.system.expire_snapshots('db.t')")) {
        assertThat(session.rows(statement))
            .as(statement)
            .isNotEmpty()
            .noneMatch(row -> row.contains("hunter2"));
      }
      // What the UI's Environment page calls as it is drawn.
      SparkConf live = SparkSession.active().sparkContext().conf();
      var shown =
          org.apache.spark.util.Utils.redact(
              live,
              CollectionConverters.asScala(
                      List.of(new scala.Tuple2<>("spark.sql.catalog.any.credential", "hunter2")))
                  .toSeq());
      assertThat(shown.toString()).doesNotContain("hunter2");
    }
  }
}
