package io.serac.benchmarks;

import io.serac.benchmarks.report.Result;
import io.serac.benchmarks.report.Results;
import io.serac.benchmarks.run.Engine;
import io.serac.benchmarks.run.Meter;
import io.serac.benchmarks.run.Run;
import io.serac.benchmarks.run.Settings;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** Runs groups on one engine. Each figure is saved at once, so a crash loses only what follows. */
public final class Worker {
  private Worker() {}

  public static void main(String[] arguments) throws IOException {
    Settings settings = Settings.parse(List.of(arguments));
    Engine engine = settings.engines().get(0);
    boolean succeeded = true;
    try (SparkSession spark = engine.start()) {
      for (Group group : Group.named(settings.groups())) {
        succeeded &= run(group, spark, engine, settings);
      }
    }
    // An engine's idle threads may outlive Spark.
    System.exit(succeeded ? 0 : 1);
  }

  private static boolean run(Group group, SparkSession spark, Engine engine, Settings settings) {
    Results results = new Results(settings.results());
    Result begun =
        Result.begin(
            group.label(),
            engine.title(),
            engine.version(settings),
            settings.sizes(),
            Machine.describe(spark));
    results.save(begun);
    Meter meter = new Meter(settings.budget(), figures -> results.save(begun.with(figures, false)));
    Instant start = Instant.now();
    System.err.printf("%s: %s%n", engine.title(), group.label());
    try {
      group.run(new Run(spark, engine, settings, meter));
      results.save(begun.with(meter.figures(), true));
      return true;
    } catch (Exception e) {
      e.printStackTrace(System.err);
      return false;
    } finally {
      System.err.printf("  (%d s in all)%n", Duration.between(start, Instant.now()).toSeconds());
    }
  }
}
