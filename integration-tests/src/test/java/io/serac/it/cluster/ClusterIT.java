package io.serac.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.it.cluster.Mishaps.Stalled;
import io.serac.it.process.Jvm;
import io.serac.it.process.Reply;
import io.serac.it.process.SqlProcess;
import io.serac.it.process.SqlShell;
import io.serac.it.servers.Servers;
import io.serac.spark.SeracCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The jar on a real cluster, where it arrives by {@code --jars}. Nothing is small enough for the
 * driver, Spark speculates, and every task runs at least twice.
 */
@Tag(Servers.TAG)
@ParameterizedClass
@ValueSource(strings = {"JavaSerializer", "KryoSerializer"})
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Execution(ExecutionMode.SAME_THREAD)
class ClusterIT {
  private static final int ROWS = 4000;

  /** Scatters the values, so that files fill up. */
  private static final long FACTOR = 2_654_435_761L;

  private static final String LOAD =
      "SELECT id, id * %d AS v FROM range(0, %d, 1, 2)".formatted(FACTOR, ROWS);

  private static final Map<String, String> NOTHING_ON_THE_DRIVER =
      Map.of(
          "spark.serac.maxDriverFiles", "0",
          "spark.serac.maxDriverFooters", "0",
          "spark.serac.maxDriverPositions", "0",
          "spark.serac.maxDriverUpsertRows", "0",
          "spark.serac.mergePruning.minTargetRows", "0");

  private static final Map<String, String> QUICK_RECOVERY =
      Map.of(
          "spark.speculation", "true",
          "spark.speculation.efficiency.enabled", "false",
          "spark.locality.wait", "0",
          "spark.shuffle.io.maxRetries", "0");

  @TempDir private static Path folder;
  @AutoClose private static Standalone cluster;
  private static Path warehouse;
  private static Mishaps mishaps;
  private static SqlProcess driver;

  @Parameter String serializer;

  @BeforeAll
  static void startCluster() throws IOException {
    cluster = new Standalone(folder);
  }

  @BeforeParameterizedClassInvocation
  static void submit(String serializer) throws Exception {
    Path own = Files.createDirectory(folder.resolve(serializer));
    warehouse = own.resolve("lake");
    mishaps = new Mishaps(own);
    Map<String, String> settings = new HashMap<>(SqlShell.settings(warehouse));
    Stream.of(NOTHING_ON_THE_DRIVER, QUICK_RECOVERY, mishaps.settings(), hiveIn(own))
        .forEach(settings::putAll);
    settings.put("spark.serializer", "org.apache.spark.serializer." + serializer);
    driver =
        new SqlProcess(
            cluster.submitting(SqlShell.class, Jvm.sourceOf(SeracCatalog.class), settings),
            own.resolve("driver.log"));
    driver.run("CREATE NAMESPACE db");
  }

  private static Map<String, String> hiveIn(Path own) {
    return Map.of(
        "spark.sql.catalogImplementation", "hive",
        "spark.sql.catalog.spark_catalog", "io.serac.spark.SeracSessionCatalog",
        "spark.sql.warehouse.dir", own.resolve("hive").toString(),
        "spark.hadoop.javax.jdo.option.ConnectionURL", "jdbc:derby:memory:hive;create=true",
        "spark.hadoop.hive.exec.scratchdir", own.resolve("scratch").toString(),
        "spark.hadoop.hive.exec.dynamic.partition.mode", "nonstrict");
  }

  @AfterParameterizedClassInvocation
  static void stopDriver() {
    driver.close();
  }

  @ParameterizedTest
  @CsvSource({"2, merge-on-read", "3, copy-on-write"})
  void mergesAndFeedsTheChanges(int format, String mode) {
    String table = "merged" + format;
    driver.run(
        """
        CREATE TABLE %s PARTITIONED BY (bucket(2, id))
        TBLPROPERTIES ('format-version' = %d, 'write.merge.mode' = '%s') AS %s
        """
            .formatted(table, format, mode, LOAD));
    driver.run(
        """
        MERGE INTO %s t USING (SELECT id, -id AS v FROM range(0, %d, 10, 2)) s ON t.id = s.id
        WHEN MATCHED AND s.id %% 20 = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *
        """
            .formatted(table, ROWS + 100));

    Map<Long, Long> expected = loaded();
    for (long id = 0; id < ROWS + 100; id += 10) {
      if (id % 20 > 0 || expected.remove(id) == null) {
        expected.put(id, -id);
      }
    }
    assertHolds(table, expected);
    assertThat(
            driver.run(
                "SELECT _change_type, count(*) FROM db.%s.changes WHERE _change_ordinal = 1 GROUP BY 1"
                    .formatted(table)))
        .containsExactlyInAnyOrder("DELETE|" + ROWS / 10, "INSERT|" + (ROWS / 20 + 10));
  }

  @Test
  void upserts() {
    driver.run(
        """
        CREATE TABLE keyed (id BIGINT, v BIGINT, gone BOOLEAN, PRIMARY KEY (id)) TBLPROPERTIES ('format-version' = 2,
          'serac.upsert.enabled' = true, 'serac.upsert.order-by' = 'v', 'serac.upsert.delete-column' = 'gone')
        """);
    driver.run("INSERT INTO keyed SELECT *, false FROM (%s)".formatted(LOAD));
    driver.run(
        "INSERT INTO keyed SELECT id, id * %d + 1, id %% 20 = 0 FROM range(0, %d, 10, 2)"
            .formatted(FACTOR, ROWS));

    Map<Long, Long> expected = loaded();
    expected.replaceAll((id, v) -> id % 10 == 0 ? v + 1 : v);
    expected.keySet().removeIf(id -> id % 20 == 0);
    assertHolds("keyed", expected);
    assertThat(driver.run("SELECT count(*) FROM keyed VERSION AS OF 'serac-deleted-keys'"))
        .containsExactly(String.valueOf(ROWS / 20));
  }

  @Test
  void compactsCopiesAndCleansUp() throws IOException {
    driver.run(
        """
        CREATE TABLE kept TBLPROPERTIES ('write.delete.mode' = 'merge-on-read', 'commit.manifest.target-size-bytes' = 5000)
        AS %s
        """
            .formatted(LOAD));
    driver.run("DELETE FROM kept WHERE id % 7 = 0");
    Path staging = warehouse.resolveSibling("staging");
    call(
        "rewrite_table_path('kept', 'file:%s', '/elsewhere', staging_location => '%s')"
            .formatted(warehouse, staging));
    assertThat(filesBelow(staging.resolve("db/kept/data"))).hasSize(2);

    assertThat(call("rewrite_data_files('kept', options => map('rewrite-all', 'true'))"))
        .startsWith("2|");
    assertThat(call("rewrite_data_files('kept', 'sort', 'v DESC', map('rewrite-all', 'true'))"))
        .doesNotStartWith("0|");
    driver.run("INSERT INTO kept VALUES (-1, -1)");
    assertThat(call("rewrite_manifests('kept')")).doesNotStartWith("0|");
    assertThat(call("expire_snapshots('kept', current_timestamp())")).doesNotStartWith("0|");
    assertThat(call("compute_table_stats('kept')")).endsWith(".stats");

    // What the failed attempts left goes as orphans.
    for (Path file : filesBelow(warehouse.resolve("db/kept"))) {
      Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(7))));
    }
    call("remove_orphan_files('kept')");
    assertThat(filesBelow(warehouse.resolve("db/kept/data")))
        .hasSameSizeAs(driver.run("SELECT file_path FROM db.kept.files"));

    Map<Long, Long> expected = loaded();
    expected.keySet().removeIf(id -> id % 7 == 0);
    expected.put(-1L, -1L);
    assertHolds("kept", expected);
  }

  @Test
  void migratesFromHive() throws IOException {
    String table = "spark_catalog.default.sales";
    driver.run(
        "CREATE TABLE %s (id BIGINT, v BIGINT) PARTITIONED BY (p INT) STORED AS PARQUET"
            .formatted(table));
    mishaps.sparing(
        () -> driver.run("INSERT INTO %s SELECT *, int(id %% 2) FROM (%s)".formatted(table, LOAD)));

    assertThat(driver.run("CALL spark_catalog.system.migrate('default.sales')"))
        .containsExactly("4");

    assertRows(table, loaded());
    assertThat(driver.run("CALL spark_catalog.system.verify('default.sales', true)")).isEmpty();
  }

  @Test
  void aSpeculativeAttemptOvertakesAStalledOne() throws IOException {
    CompletableFuture<Reply> load = startLoad("speculated");
    Stalled stalled = awaitStall(load, "speculated");

    mishaps.release();

    SqlProcess.rowsOf(load.join());
    awaitEnding(stalled.task() + " speculative \\d+ Success");
    awaitEnding(".* " + stalled.attemptId() + " TaskKilled");
    assertHolds("speculated", loaded());
    assertThat(filesOf(stalled, "speculated")).isEmpty();
  }

  /** Last, since the executor's successor starts cold. */
  @Test
  @Order(Integer.MAX_VALUE)
  void aLoadOutlivesAnExecutor() throws IOException {
    CompletableFuture<Reply> load = startLoad("survived");
    Stalled stalled = awaitStall(load, "survived");

    cluster.killExecutor(stalled.pid());
    awaitEnding(".* " + stalled.attemptId() + " ExecutorLostFailure");
    mishaps.release();

    SqlProcess.rowsOf(load.join());
    assertHolds("survived", loaded());
    assertThat(driver.run("SELECT substring_index(file_path, '/', -1) FROM db.survived.files"))
        .doesNotContainAnyElementsOf(filesOf(stalled, "survived"));
  }

  /** It stalls on the last id, which at least half of its task's rows precede. */
  private static CompletableFuture<Reply> startLoad(String table) throws IOException {
    driver.run(
        "CREATE TABLE %s (id BIGINT, v BIGINT) TBLPROPERTIES ('write.target-file-size-bytes' = 4000)"
            .formatted(table));
    return driver.submit(
        "INSERT INTO %s SELECT id, if(id < %d OR %s, v, 0) FROM (SELECT /*+ REPARTITION(2, id) */ * FROM (%s))"
            .formatted(table, ROWS - 1, mishaps.newStall(), LOAD));
  }

  private static Stalled awaitStall(CompletableFuture<Reply> load, String table)
      throws IOException {
    Standalone.await("a task to stall", () -> load.isDone() || mishaps.stalled().isPresent());
    Stalled stalled = mishaps.stalled().orElseThrow(() -> new AssertionError(load.join().text()));
    assertThat(filesOf(stalled, table)).as("what it has written so far").isNotEmpty();
    return stalled;
  }

  private static void awaitEnding(String pattern) {
    Standalone.await(
        pattern, () -> mishaps.endings().stream().anyMatch(end -> end.matches(pattern)));
  }

  private static List<String> filesOf(Stalled attempt, String table) throws IOException {
    try (Stream<Path> files = Files.list(warehouse.resolve("db/" + table + "/data"))) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.matches("\\d+-" + attempt.attemptId() + "-.*"))
          .toList();
    }
  }

  private static List<Path> filesBelow(Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files.filter(Files::isRegularFile).toList();
    }
  }

  private static String call(String procedure) {
    return driver.run("CALL system." + procedure).get(0);
  }

  private static Map<Long, Long> loaded() {
    Map<Long, Long> rows = new HashMap<>();
    LongStream.range(0, ROWS).forEach(id -> rows.put(id, id * FACTOR));
    return rows;
  }

  private static void assertHolds(String table, Map<Long, Long> expected) {
    assertRows(table, expected);
    assertThat(driver.run("CALL system.verify('%s', deep => true)".formatted(table))).isEmpty();
  }

  private static void assertRows(String table, Map<Long, Long> expected) {
    assertThat(driver.run("SELECT id, v FROM " + table).stream().sorted().toList())
        .isEqualTo(
            expected.entrySet().stream()
                .map(row -> row.getKey() + "|" + row.getValue())
                .sorted()
                .toList());
  }
}
