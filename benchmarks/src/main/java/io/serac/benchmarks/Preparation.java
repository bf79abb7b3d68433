package io.serac.benchmarks;

import io.serac.benchmarks.data.Input;
import io.serac.benchmarks.run.Engine;
import io.serac.benchmarks.run.Settings;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** Generates the inputs that are missing. It has a JVM to itself, so that it warms up no engine. */
public final class Preparation {
  private Preparation() {}

  public static void main(String[] arguments) throws IOException {
    Settings settings = Settings.parse(List.of(arguments));
    try (SparkSession spark = Engine.SERAC.start()) {
      for (Group group : Group.named(settings.groups())) {
        for (Input input : group.inputs()) {
          input.prepare(spark, settings);
        }
      }
    }
  }
}
