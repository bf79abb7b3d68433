package io.serac.core.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.commit.FileChange;
import io.serac.core.commit.Operation;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.option.TableProperties;
import io.serac.core.simulation.Execution.Outcome;
import io.serac.core.storage.Storage;
import io.serac.core.toy.Client;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Runs a scenario's writers through the real commit path, and fails if the table goes wrong. */
public final class Simulation {
  private static final int LOG_LINES_SHOWN = 60;

  private final World world;
  private final Scenario scenario;
  private final Function<FileChange, Operation> rules;
  private final List<Execution> executions = new ArrayList<>();

  /** What a run did, so that a test can tell that it did what it was meant to. */
  record Report(List<Execution> executions, List<String> log, int calls) {}

  private Simulation(Scenario scenario, Function<FileChange, Operation> rules) {
    this.world = new World(scenario);
    this.scenario = scenario;
    this.rules = rules;
  }

  public static Report run(Scenario scenario) {
    return run(scenario, change -> change);
  }

  /** Runs with each change planned by {@code rules}, which may hold it to fewer than usual. */
  public static Report run(Scenario scenario, Function<FileChange, Operation> rules) {
    return new Simulation(scenario, rules).runWriters();
  }

  private Report runWriters() {
    IntStream.range(0, scenario.writers())
        .forEach(writer -> world.scheduler().spawn(() -> write(writer)));
    world.scheduler().run().ifPresent(this::fail);
    try {
      executions.forEach(Execution::checkOutcome);
      if (executions.stream().noneMatch(each -> each.faulted || each.outcome == Outcome.UNKNOWN)) {
        assertThat(world.audit().orphans()).as("files left behind").isEmpty();
      }
    } catch (AssertionError e) {
      fail(e);
    }
    return new Report(executions, world.log(), world.calls());
  }

  private void fail(Throwable cause) {
    List<String> log = world.log();
    String end =
        String.join("\n", log.subList(Math.max(0, log.size() - LOG_LINES_SHOWN), log.size()));
    throw new AssertionError(
        "Seed " + scenario.seed() + " fails: " + cause + "\nIts last steps:\n" + end, cause);
  }

  private void write(int writer) {
    for (int i = 0; i < scenario.statementsEach(); i++) {
      Execution execution = new Execution("" + (char) ('a' + writer) + i);
      executions.add(execution);
      try {
        execution.outcome = execute(writer, execution);
      } catch (FaultyStorage.Crash e) {
        execution.outcome = Outcome.CRASHED;
      }
      world.log(execution, execution.outcome);
      execution.checkOutcome();
    }
  }

  /** Runs a statement as Spark does: it aborts after any error but an unknown outcome. */
  private Outcome execute(int writer, Execution execution) {
    Storage connection = new FaultyStorage(world, execution);
    Client client = world.clientOf(connection);
    Operation operation = null;
    try {
      TableMetadata seen = client.load();
      execution.seen = seen;
      execution.statement =
          scenario.workload().next(new Workload.Turn(world.random(), writer, execution.name, seen));
      world.log(execution, execution.statement + " on " + seen.file());
      operation = execution.statement.prepare(client, seen);
      client.commit(
          seen,
          watched(
              execution, operation instanceof FileChange change ? rules.apply(change) : operation));
      return Outcome.COMMITTED;
    } catch (SeracException e) {
      world.log(execution, e.getMessage());
      if (!isExcused(execution, e.code())) {
        throw new AssertionError(execution.name + " had no reason to fail", e);
      }
      if (e.code() == ErrorCode.COMMIT_STATE_UNKNOWN) {
        return Outcome.UNKNOWN;
      }
      if (operation != null) {
        operation.discard(connection);
      }
      return Outcome.FAILED;
    }
  }

  private static Operation watched(Execution execution, Operation operation) {
    return (base, staging) -> {
      execution.attempts++;
      Proposal proposal = operation.plan(base, staging);
      execution.idle = proposal.updates().isEmpty();
      return proposal;
    };
  }

  private boolean isExcused(Execution execution, ErrorCode code) {
    return switch (code) {
      case STORAGE_FAILURE -> execution.faulted;
      // Once the versions around a commit are deleted, nothing may be left to tell its fate.
      case COMMIT_STATE_UNKNOWN ->
          execution.faulted || TableProperties.DELETE_OLD_METADATA.from(scenario.properties());
      default ->
          execution.statement != null
              && execution.statement.mayFailWith(
                  code,
                  execution.seen.currentSchemaId() != world.audit().latest().currentSchemaId());
    };
  }
}
