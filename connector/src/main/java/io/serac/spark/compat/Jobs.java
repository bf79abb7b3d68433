package io.serac.spark.compat;

import com.google.common.base.Throwables;
import io.serac.core.error.SeracException;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.SparkThrowable;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** Runs work that is not a query on the cluster. */
public final class Jobs {
  private Jobs() {}

  /** Runs one task for each item, and returns the results in order. */
  public static <T, R> List<R> map(List<T> items, Function<T, R> task) {
    if (items.isEmpty()) {
      return List.of();
    }
    return results(spread(items).map(input -> new Packed<>(task.call(input.open()))));
  }

  /** Runs one task for each item, of which there must be some, and merges the results in a tree. */
  public static <T, R> R reduce(List<T> items, Function<T, R> task, Function2<R, R, R> merge) {
    return spread(items)
        .map(item -> new Packed<>(task.call(item.open())))
        .treeReduce((left, right) -> new Packed<>(merge.call(left.open(), right.open())))
        .open();
  }

  /** A dataset with one partition for each item. The task may reuse the rows that it gives. */
  public static <T> Dataset<Row> rows(
      List<T> items, StructType schema, Function<T, Iterator<InternalRow>> task) {
    return ((org.apache.spark.sql.classic.SparkSession) SparkSession.active())
        .internalCreateDataFrame(
            spread(items).flatMap(input -> task.call(input.open())).rdd(), schema, false);
  }

  /** Runs one task for each partition of a dataset, and returns the results in order. */
  public static <R> List<R> mapPartitions(
      Dataset<Row> rows, Function<Iterator<InternalRow>, R> task) {
    return results(
        rows.queryExecution()
            .toRdd()
            .toJavaRDD()
            .mapPartitions(part -> List.of(new Packed<>(task.call(part))).iterator()));
  }

  static <T> JavaRDD<Packed<T>> spread(List<T> items) {
    return JavaSparkContext.fromSparkContext(SparkSession.active().sparkContext())
        .parallelize(items.stream().map(Packed::new).toList(), Math.max(1, items.size()));
  }

  static <R> List<R> results(JavaRDD<Packed<R>> packed) {
    return packed.collect().stream().map(Packed::open).toList();
  }

  /** Runs a job, whose task's error keeps its code. */
  public static <T> T run(Supplier<T> job) {
    try {
      return job.get();
    } catch (Exception e) {
      Throwables.getCausalChain(e)
          .forEach(cause -> Throwables.throwIfInstanceOf(cause, SeracException.class));
      throw e;
    }
  }

  /** Whether a job failed because the user stopped it. */
  public static boolean wasCancelled(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(
            cause ->
                cause instanceof InterruptedException
                    || (cause instanceof SparkThrowable spark
                        && "SPARK_JOB_CANCELLED".equals(spark.getCondition())));
  }

  /** Whether this thread runs a stream's micro-batch, be it in {@code foreachBatch}. */
  public static boolean areOfStream() {
    return SparkSession.active().sparkContext().getLocalProperty("sql.streaming.queryId") != null;
  }

  /** How many tasks the cluster runs at once. */
  public static int cores() {
    return SparkSession.active().sparkContext().defaultParallelism();
  }
}
