package io.serac.it.race;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.it.lake.Engine;
import io.serac.it.lake.Lake;
import io.serac.it.lake.Mode;
import io.serac.it.lake.SharedSpark;
import io.serac.it.process.Jvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Appends never fail merely because others commit. */
@ExtendWith(SharedSpark.class)
class ManyWritersIT {
  private static final int WRITERS = 8;

  @TempDir private Path folder;
  private Lake lake;

  @BeforeEach
  void createTable() {
    lake = new Lake(folder, Mode.V3_MOR);
    lake.run(Engine.SERAC, "CREATE TABLE t (writer INT, n INT)");
  }

  @Test
  void threads() {
    SparkSession spark = SparkSession.active();
    ExecutorService threads = Executors.newFixedThreadPool(WRITERS);

    IntStream.range(0, WRITERS)
        .mapToObj(writer -> CompletableFuture.runAsync(() -> insert(spark, writer, 10), threads))
        .toList()
        .forEach(CompletableFuture::join);

    threads.shutdown();
    assertEveryRowOnce(WRITERS * 10);
  }

  @Test
  @EnabledIfSystemProperty(named = "serac.long", matches = "true")
  void processes() throws Exception {
    List<Process> writers = new ArrayList<>();
    try {
      for (int writer = 0; writer < WRITERS; writer++) {
        writers.add(
            Jvm.running(ManyWritersIT.class, folder.toString(), String.valueOf(writer))
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(writer + ".log").toFile())
                .start());
      }
      for (int writer = 0; writer < WRITERS; writer++) {
        int status = writers.get(writer).waitFor();
        assertThat(status).as(Files.readString(folder.resolve(writer + ".log"))).isZero();
      }
    } finally {
      writers.forEach(Process::destroyForcibly);
    }

    assertEveryRowOnce(WRITERS * 100);
  }

  /** One writer's process. Arguments: the warehouse, and the writer's number. */
  public static void main(String[] args) {
    SparkSession spark =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.sql.catalog.serac", "io.serac.spark.SeracCatalog")
            .config("spark.sql.catalog.serac.type", "filesystem")
            .config("spark.sql.catalog.serac.warehouse", args[0])
            .getOrCreate();
    insert(spark, Integer.parseInt(args[1]), 100);
    spark.stop();
  }

  private static void insert(SparkSession spark, int writer, int rows) {
    for (int n = 0; n < rows; n++) {
      spark.sql("INSERT INTO serac.db.t VALUES (%d, %d)".formatted(writer, n));
    }
  }

  private void assertEveryRowOnce(int rows) {
    assertThat(
            lake.agreedRows(
                "SELECT count(*), count(DISTINCT writer, n), count(DISTINCT _row_id) FROM t"))
        .containsExactly(rows + "|" + rows + "|" + rows);
  }
}
