package io.serac.it.keyed;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.it.lake.Engine;
import io.serac.it.lake.Lake;
import io.serac.it.lake.Mode;
import io.serac.it.lake.SharedSpark;
import io.serac.it.race.HeldStatement;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Upserts against a plain model, on the driver and as jobs, whatever becomes of the index. */
@ExtendWith(SharedSpark.class)
class UpsertIT {
  private static final String EVENTS =
      """
      CREATE TABLE %s (id INT, tag STRING, part INT, v STRING, seq INT, gone BOOLEAN, PRIMARY KEY (id, tag)) %s
      TBLPROPERTIES ('serac.upsert.enabled' = 'true', 'serac.upsert.order-by' = 'seq',
        'serac.upsert.delete-column' = 'gone' %s)""";

  private record Event(int id, int part, int seq, boolean gone) {
    String sql() {
      return "(%d, 'k', %d, 'v%d', %d, %b)".formatted(id, part, seq, seq, gone);
    }
  }

  static LongStream seeds() {
    return LongStream.range(0, SharedSpark.LONG_RUN ? 60 : 4);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anyBatchingAndOrderOfEventsGivesTheSameTable(long seed, @TempDir Path folder) {
    Lake lake = new Lake(folder, Mode.V3_MOR);
    Random same = new Random(seed / 2);
    List<Event> events = new ArrayList<>();
    IntStream.range(0, 120)
        .forEach(
            seq ->
                events.add(
                    new Event(same.nextInt(25), same.nextInt(3), seq, same.nextInt(4) == 0)));
    Map<Integer, Event> newest = new HashMap<>();
    events.forEach(event -> newest.put(event.id(), event));

    Random dice = new Random(seed);
    Collections.shuffle(events, dice);
    run(
        lake,
        EVENTS.formatted(
            "t", List.of("", "PARTITIONED BY (part)", "CLUSTER BY (v)").get((int) (seed % 3)), ""));
    for (int start = 0, end; start < events.size(); start = end) {
      end = Math.min(events.size(), start + 1 + dice.nextInt(seed % 3 == 2 ? 60 : 18));
      run(lake, "SET spark.serac.maxDriverUpsertRows=" + (dice.nextInt(5) == 0 ? 0 : 1000));
      run(
          lake,
          "INSERT INTO t VALUES "
              + events.subList(start, end).stream().map(Event::sql).collect(joining(",")));
      if (dice.nextInt(8) == 0) {
        indexFiles(folder).stream()
            .filter(file -> dice.nextBoolean())
            .forEach(file -> assertThat(file.toFile().delete()).isTrue());
      }
    }

    assertThat(lake.agreedRows("SELECT id, part, v FROM t"))
        .containsExactlyInAnyOrderElementsOf(
            newest.values().stream()
                .filter(event -> !event.gone())
                .map(event -> event.id() + "|" + event.part() + "|v" + event.seq())
                .toList());
  }

  @Test
  void aKeyIsFoundWithoutOpeningTheFilesThatLackIt(@TempDir Path folder) throws IOException {
    Lake lake = indexedFiles(folder);
    List<String> others =
        lake.query(Engine.SERAC, "SELECT DISTINCT _file FROM t WHERE id % 9 <> 4").rows();
    for (String file : others) {
      Files.delete(Path.of(file.replaceFirst("^file:", "")));
    }

    assertThat(rows(lake, "SELECT v FROM t WHERE id IN (40, 49) AND tag = 'k'"))
        .containsExactly("old", "old");
    run(
        lake,
        "INSERT INTO t VALUES (40, 'k', 0, 'upserted', 1, false), (900, 'k', 0, 'new', 1, false)");
    run(
        lake,
        "MERGE INTO t USING (VALUES (49, 'k'), (50, 'other') s(id, tag)) s ON t.id = s.id AND t.tag = s.tag WHEN MATCHED THEN UPDATE SET v = 'merged'");
    assertThat(rows(lake, "SELECT v FROM t WHERE id IN (40, 49, 900) AND tag = 'k'"))
        .containsExactlyInAnyOrder("upserted", "merged", "new");

    run(lake, "SET spark.serac.recordIndex.enabled=false");
    assertThatThrownBy(() -> rows(lake, "SELECT v FROM t WHERE id = 40 AND tag = 'k'"))
        .hasStackTraceContaining("SERAC_FILE_NOT_FOUND");
  }

  @Test
  void noDamagedIndexNorOtherEngineNorRollbackChangesAResult(@TempDir Path folder)
      throws IOException {
    Lake lake = indexedFiles(folder);
    long indexed = lake.load("t").currentSnapshot().snapshotId();
    lake.run(Engine.ICEBERG, "UPDATE t SET v = 'theirs' WHERE id = 1");
    run(lake, "INSERT INTO t VALUES (1, 'k', 0, 'ours', 1, false)");
    assertThat(rows(lake, "SELECT v FROM t WHERE id = 1 AND tag = 'k'")).containsExactly("ours");

    run(lake, "CALL system.rollback_to_snapshot('db.t', " + indexed + ")");
    for (Path file : indexFiles(folder)) {
      byte[] bytes = Files.readAllBytes(file);
      bytes[20] ^= 1;
      Files.write(file, bytes);
    }
    assertThat(rows(lake, "SELECT v FROM t WHERE id = 1 AND tag = 'k'")).containsExactly("old");
    run(lake, "SET spark.serac.maxDriverUpsertRows=0");
    run(lake, "INSERT INTO t SELECT id, 'k', 0, 'again', 2, false FROM range(100)");

    assertThat(lake.agreedRows("SELECT count(*), count_if(v = 'again'), count(DISTINCT id) FROM t"))
        .containsExactly("450|100|450");
    run(lake, "DROP TABLE t PURGE");
    assertThat(folder.resolve("db/t")).doesNotExist();
  }

  @Test
  void theIndexStaysAFewRuns(@TempDir Path folder) {
    Lake lake = new Lake(folder, Mode.V3_MOR);
    run(
        lake,
        EVENTS.formatted("t", "PARTITIONED BY (part)", ", 'serac.maintenance.enabled' = 'false'"));
    for (int batch = 0; batch < 8; batch++) {
      run(
          lake,
          "INSERT INTO t SELECT id + %d * 12, 'k', id %% 8, 'v', 0, false FROM range(16)"
              .formatted(batch));
    }

    assertThat(indexFiles(folder))
        .filteredOn(file -> file.toString().endsWith(".run"))
        .hasSizeBetween(1, 4);
    assertThat(rows(lake, "SELECT count(*), count(DISTINCT id) FROM t")).containsExactly("100|100");
  }

  @Test
  void racingWritersKeepKeysUniqueAndDeletesRemembered(@TempDir Path folder) throws Exception {
    Lake lake = new Lake(folder, Mode.V3_MOR);
    run(lake, EVENTS.formatted("t", "", ""));
    run(
        lake,
        "INSERT INTO t VALUES (1, 'k', 0, 'first', 1, false), (5, 'k', 0, 'first', 1, false)");
    List<HeldStatement> held = new ArrayList<>();
    for (String row :
        List.of(
            "(2, 'k', 0, 'newer', 9, false), (1, 'k', 0, 'older', 2, false)",
            "(2, 'k', 0, 'older', 8, false), (1, 'k', 0, 'newer', 3, false)",
            "(3, 'k', 0, NULL, 9, true)",
            "(3, 'k', 0, 'before its delete', 8, false), (4, 'k', 0, 'alone', 1, false)")) {
      held.add(HeldStatement.of("INSERT INTO t VALUES " + row));
    }
    HeldStatement rekeying = HeldStatement.of("UPDATE t SET id = 4 WHERE id = 5");

    held.forEach(HeldStatement::release);

    assertThatThrownBy(rekeying::release)
        .hasMessageContainingAll("[SERAC_DUPLICATE_KEY]", "[4, k]");
    assertThat(lake.agreedRows("SELECT id, v FROM t"))
        .containsExactlyInAnyOrder("1|newer", "2|newer", "4|alone", "5|first");
    try (Stream<Path> stored = Files.list(folder.resolve("db/t/data"))) {
      assertThat(
              stored
                  .map(file -> file.getFileName().toString())
                  .filter(name -> !name.startsWith(".")))
          .containsExactlyInAnyOrderElementsOf(
              rows(
                  lake, "SELECT DISTINCT substring_index(file_path, '/', -1) FROM db.t.all_files"));
    }
  }

  @Test
  void rememberedDeletesAreJoinedIntoFewFilesAndForgottenInTime(@TempDir Path folder)
      throws InterruptedException {
    Lake lake = new Lake(folder, Mode.V3_MOR);
    run(lake, EVENTS.formatted("t", "", ", 'serac.upsert.remember-deletes' = '10000 weeks'"));
    IntStream.range(0, 10)
        .forEach(
            id -> run(lake, "INSERT INTO t VALUES (%d, 'k', 0, 'private', 5, true)".formatted(id)));
    String remembered =
        "SELECT count(*), count(DISTINCT _file), count(v) FROM t VERSION AS OF 'serac-deleted-keys'";
    run(lake, "INSERT INTO t SELECT id, 'k', 0, 'late', 4, false FROM range(11)");
    assertThat(lake.agreedRows(remembered)).containsExactly("10|3|0");
    assertThat(rows(lake, "SELECT id FROM t")).containsExactly("10");

    run(lake, "ALTER TABLE t SET TBLPROPERTIES ('serac.upsert.remember-deletes' = '1 ms')");
    Thread.sleep(2);
    run(lake, "INSERT INTO t VALUES (0, 'k', 0, 'late', 4, false)");
    assertThat(rows(lake, "SELECT id FROM t")).containsExactlyInAnyOrder("0", "10");
    assertThat(rows(lake, remembered)).containsExactly("0|0|0");
  }

  /** Nine files whose keys interleave, so that statistics rule none out. */
  private static Lake indexedFiles(Path folder) {
    Lake lake = new Lake(folder, Mode.V3_MOR);
    run(
        lake,
        EVENTS.formatted("t", "PARTITIONED BY (part)", ", 'serac.maintenance.enabled' = 'false'"));
    run(lake, "INSERT INTO t SELECT id, 'k', id % 9, 'old', 0, false FROM range(450)");
    run(lake, "INSERT INTO t VALUES (0, 'k', 0, 'loses', -1, false)");
    assertThat(indexFiles(folder)).hasSize(2);
    return lake;
  }

  private static List<Path> indexFiles(Path folder) {
    File[] files = folder.resolve("db/t/metadata/serac-index").toFile().listFiles();
    return files == null ? List.of() : Stream.of(files).map(File::toPath).toList();
  }

  private static void run(Lake lake, String sql) {
    lake.run(Engine.SERAC, sql);
  }

  private static List<String> rows(Lake lake, String sql) {
    return lake.query(Engine.SERAC, sql).rows();
  }
}
