package io.serac.spark.maintenance;

import com.google.common.collect.Lists;
import io.serac.core.maintenance.Cluster;
import io.serac.spark.compat.Flow;
import io.serac.spark.compat.Jobs;
import io.serac.spark.storage.SparkStorage;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Runs maintenance tasks as Spark jobs. */
public record SparkCluster(SparkStorage storage) implements Cluster, Serializable {
  @Override
  public <T, R> List<R> map(List<T> items, Task<T, R> task) {
    return Jobs.map(items, item -> task.run(storage, item));
  }

  @Override
  public <T, V, R> Map<Integer, R> regroup(
      List<T> items, int groups, Task<T, Map<Integer, V>> route, Task<List<V>, R> finish) {
    Map<Integer, R> results = new TreeMap<>();
    Flow.of(items, false)
        .<V>regroup(groups, item -> Flow.routed(route.run(storage, item)))
        .<Map<Integer, R>>collect(
            group ->
                group.values().hasNext()
                    ? Map.of(
                        group.number(), finish.run(storage, Lists.newArrayList(group.values())))
                    : Map.of())
        .forEach(results::putAll);
    return results;
  }
}
