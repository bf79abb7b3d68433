package io.serac.spark.compat;

import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.SparkSession;

/** Runs work that is not a query on the cluster. */
public final class Jobs {
  private Jobs() {}

  /** Runs one task for each item, and returns the results in order. */
  public static <T, R> List<R> map(List<T> items, Function<T, R> task) {
    if (items.isEmpty()) {
      return List.of();
    }
    List<Packed<T>> inputs = items.stream().map(Packed::new).toList();
    return JavaSparkContext.fromSparkContext(SparkSession.active().sparkContext())
        .parallelize(inputs, inputs.size())
        .map(input -> new Packed<>(task.call(input.open())))
        .collect()
        .stream()
        .map(Packed::open)
        .toList();
  }

  /** How many tasks the cluster runs at once. */
  public static int cores() {
    return SparkSession.active().sparkContext().defaultParallelism();
  }
}
