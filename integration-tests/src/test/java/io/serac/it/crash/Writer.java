package io.serac.it.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.it.process.Reply;
import io.serac.it.process.Reply.Outcome;
import io.serac.it.process.SqlProcess;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

/** Gives statements to one process after another, and knows what each has acknowledged. */
final class Writer {
  /** A statement creates and deletes about a dozen files. */
  private static final int LONGEST_FUSE = 50;

  /** The other writer's maintenance may rewrite or expire what a statement has read. */
  private static final String LOST_A_RACE =
      "\\[SERAC_(COMMIT_CONFLICT|MAINTENANCE_CONFLICT|SNAPSHOT_NOT_FOUND|FILE_NOT_FOUND)]";

  private final int number;
  private final Tables tables;
  private final Workload workload;
  private final Random fuses;
  private final Model model = new Model();
  private final List<String> events = new ArrayList<>();
  private int kills;

  Writer(int number, Tables tables, Random seeds) {
    this.number = number;
    this.tables = tables;
    workload = new Workload(number, new Random(seeds.nextLong()));
    fuses = new Random(seeds.nextLong());
  }

  /** Inserts from the test's own process. */
  void insertInto(String table) {
    Step step = workload.insert(table);
    tables.rows(step.sql());
    model.apply(step);
  }

  void run(SqlProcess shell, int statements) {
    for (int i = 0; i < statements; i++) {
      Step step = workload.next();
      note(step, shell.submit(step.sql()).join());
    }
  }

  /** Kills the process in one of its statements, and checks the tables. */
  void runUntilKilled(SqlProcess shell) throws Exception {
    Fuse fuse = new Fuse(1 + fuses.nextInt(LONGEST_FUSE));
    while (!fuse.isBurntDown()) {
      Step step = workload.next();
      Reply reply =
          tables.changing(
              () -> {
                CompletableFuture<Reply> running = shell.submit(step.sql());
                fuse.burnDuring(running, tables.foldersOf(step.table(), number), shell::kill);
                return running.join();
              });
      if (fuse.isBurntDown() && reply.outcome() == Outcome.UNANSWERED) {
        Model.Fate fate = model.settle(step, tables.inspect(step.table(), number));
        events.add("killed in " + step.kind() + ": " + fate);
        kills++;
      } else {
        note(step, reply);
      }
    }
    assertRowsAreThere();
  }

  private void note(Step step, Reply reply) {
    if (reply.outcome() == Outcome.DONE) {
      model.apply(step);
      events.add("acknowledged");
    } else {
      assertThat(reply.text()).as(step.sql()).containsPattern(LOST_A_RACE);
      events.add("lost a race in " + step.kind());
    }
  }

  void assertRowsAreThere() {
    for (String table : Workload.NAMES) {
      assertThat(tables.inspect(table, number))
          .as("writer %d's rows in %s, after %s", number, table, events)
          .isEqualTo(model.rows(table));
    }
  }

  /** One that came after the reply does not count. */
  int kills() {
    return kills;
  }

  /** What became of each statement. */
  List<String> events() {
    return events;
  }
}
