package io.serac.core.simulation;

import io.serac.core.commit.Environment;
import io.serac.core.storage.Storage;
import io.serac.core.toy.AppendStatement;
import io.serac.core.toy.Client;
import io.serac.core.toy.MemoryStorage;
import io.serac.core.toy.SimulatedTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** What the writers of one run share: storage, time, chance, and the audit after each step. */
final class World {
  private final MemoryStorage storage = new MemoryStorage();
  private final SimulatedTime time = new SimulatedTime();
  private final List<String> log = new ArrayList<>();
  private final RandomGenerator random;
  private final Fault.Plan faults;
  private final Scheduler scheduler;
  private final Audit audit;
  private int calls;

  World(Scenario scenario) {
    random = new SplittableRandom(scenario.seed());
    faults = scenario.faults();
    scheduler = new Scheduler(random, scenario.switchChance());
    Client direct = clientOf(storage);
    direct.create(scenario.formatVersion(), scenario.properties());
    direct.run(AppendStatement.of("first", 0, 1, 2, 3, 4, 5, 10, 11, 12));
    audit = new Audit(storage);
  }

  Client clientOf(Storage connection) {
    return new Client(new Environment(connection, time, random, Runnable::run));
  }

  Optional<Fault> nextFault(boolean isSwap) {
    return faults.of(calls++, isSwap, random);
  }

  /** Lets one call to storage take effect, and audits the table if it changed anything. */
  <T> T step(Execution author, String call, Supplier<T> effect) {
    time.sleep(1);
    long before = storage.changes();
    T result = effect.get();
    if (storage.changes() != before) {
      log(author, call);
      audit.after(author);
    }
    return result;
  }

  void log(Execution author, Object event) {
    log.add(author.name + ": " + event);
  }

  List<String> log() {
    return log;
  }

  int calls() {
    return calls;
  }

  MemoryStorage storage() {
    return storage;
  }

  RandomGenerator random() {
    return random;
  }

  Scheduler scheduler() {
    return scheduler;
  }

  Audit audit() {
    return audit;
  }
}
