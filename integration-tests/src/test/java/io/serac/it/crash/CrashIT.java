package io.serac.it.crash;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.serac.it.lake.Lake;
import io.serac.it.lake.Mode;
import io.serac.it.lake.SharedSpark;
import io.serac.it.process.SqlProcess;
import io.serac.it.servers.Servers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Two processes write and maintain the same tables, and are killed again and again. */
@Tag(Servers.TAG)
@ExtendWith(SharedSpark.class)
class CrashIT {
  private static final int KILLS =
      Integer.getInteger("serac.kills", SharedSpark.LONG_RUN ? 100 : 2);
  private static final long SEED = Long.getLong("serac.seed", 1);

  /** An archive of classes costs about what it saves in so many starts. */
  private static final int KILLS_WORTH_AN_ARCHIVE = 8;

  /** Enough to load nearly every class. */
  private static final int STATEMENTS_TO_ARCHIVE = 15;

  /** Automatic maintenance is first due at the tenth commit. */
  private static final int FIRST_COMMITS = 8;

  @TempDir private Path warehouse;
  @TempDir private Path scratch;

  @AutoClose("shutdownNow")
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @Test
  void acknowledgedCommitsStayAndNoneIsThereInPart() throws Exception {
    Lake lake = new Lake(warehouse, Mode.V3_MOR);
    Tables tables = new Tables(lake, warehouse);
    Random seeds = new Random(SEED);
    List<Writer> writers = List.of(new Writer(0, tables, seeds), new Writer(1, tables, seeds));
    for (String table : Workload.NAMES) {
      tables.rows(Workload.creating(table));
      for (int commit = 0; commit < FIRST_COMMITS; commit++) {
        writers.get(commit % writers.size()).insertInto(table);
      }
    }
    Shells shells = new Shells(warehouse, scratch);
    if (KILLS >= KILLS_WORTH_AN_ARCHIVE) {
      try (SqlProcess shell = shells.startArchiving()) {
        writers.get(0).run(shell, STATEMENTS_TO_ARCHIVE);
        shell.finish();
      }
    }

    // They start together, so that their statements race.
    for (int left = KILLS;
        left > 0;
        left = KILLS - writers.stream().mapToInt(Writer::kills).sum()) {
      List<Callable<Void>> lives =
          writers.stream().limit(left).map(writer -> life(writer, shells)).toList();
      for (Future<Void> life : threads.invokeAll(lives)) {
        life.get();
      }
    }

    writers.forEach(Writer::assertRowsAreThere);
    lake.assertEnginesAgree();
    Map<String, Long> tally =
        writers.stream()
            .flatMap(writer -> writer.events().stream())
            .collect(groupingBy(event -> event, TreeMap::new, counting()));
    System.out.printf("%d kills with seed %d: %s%n", KILLS, SEED, tally);
  }

  private static Callable<Void> life(Writer writer, Shells shells) {
    return () -> {
      try (SqlProcess shell = shells.start()) {
        // Until it answers, the other writer's files must not burn its fuse.
        shell.run("USE db");
        writer.runUntilKilled(shell);
        return null;
      }
    };
  }
}
