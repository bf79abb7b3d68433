package io.serac.spark.compat;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterators;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import io.serac.core.storage.Workers;
import java.io.Serializable;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/**
 * Steps with shuffles between them, which run as a Spark job or, for little data, on the driver.
 */
public sealed interface Flow<T> {
  interface Step<T, R> extends Function<T, R>, Serializable {}

  /** A value on its way to a group, which gets those of a lower {@code order} first. */
  record Routed<V>(int group, int order, V value) {}

  record Group<V>(int number, Iterator<V> values) {}

  /** One value for each of some groups. */
  static <V> Iterator<Routed<V>> routed(Map<Integer, V> byGroup) {
    return Iterators.transform(
        byGroup.entrySet().iterator(), each -> new Routed<>(each.getKey(), 0, each.getValue()));
  }

  /** Starts with one task for each item. */
  static <T> Flow<T> of(List<T> items, boolean onDriver) {
    return onDriver ? new Local<>(items) : new Spread<>(Jobs.spread(items).map(Packed::open));
  }

  /** Starts with a task for each number below {@code count}. */
  static Flow<Integer> numbers(int count, boolean onDriver) {
    return of(IntStream.range(0, count).boxed().toList(), onDriver);
  }

  /** Goes on with one task for each group, also for an empty one. */
  <V> Flow<Group<V>> regroup(int groups, Step<T, Iterator<Routed<V>>> route);

  /** The results, in the order of the tasks. */
  <R> List<R> collect(Step<T, R> last);

  record Local<T>(List<T> items) implements Flow<T> {
    @Override
    public <V> Flow<Group<V>> regroup(int groups, Step<T, Iterator<Routed<V>>> route) {
      ListMultimap<Integer, V> routed = ArrayListMultimap.create();
      collect(item -> Lists.newArrayList(route.apply(item))).stream()
          .flatMap(List::stream)
          .sorted(Comparator.comparingInt(Routed::order))
          .forEach(each -> routed.put(each.group(), each.value()));
      return new Local<>(
          IntStream.range(0, groups)
              .mapToObj(i -> new Group<>(i, List.copyOf(routed.get(i)).iterator()))
              .toList());
    }

    @Override
    public <R> List<R> collect(Step<T, R> last) {
      return Workers.map(Workers.shared(), items, last);
    }
  }

  record Spread<T>(JavaRDD<T> tasks) implements Flow<T> {
    @Override
    public <V> Flow<Group<V>> regroup(int groups, Step<T, Iterator<Routed<V>>> route) {
      return new Spread<>(
          tasks
              .<Long, Packed<V>>flatMapToPair(
                  item ->
                      Iterators.transform(
                          route.apply(item),
                          each ->
                              new Tuple2<>(
                                  (long) each.group() << Integer.SIZE | each.order(),
                                  new Packed<>(each.value()))))
              .repartitionAndSortWithinPartitions(new ByGroup(groups))
              .mapPartitionsWithIndex(
                  (number, pairs) ->
                      List.of(
                              new Group<V>(
                                  number, Iterators.transform(pairs, pair -> pair._2().open())))
                          .iterator(),
                  false));
    }

    @Override
    public <R> List<R> collect(Step<T, R> last) {
      return Jobs.results(tasks.map(item -> new Packed<>(last.apply(item))));
    }

    private static final class ByGroup extends Partitioner {
      private static final long serialVersionUID = 1L;

      private final int groups;

      ByGroup(int groups) {
        this.groups = groups;
      }

      @Override
      public int numPartitions() {
        return groups;
      }

      @Override
      public int getPartition(Object key) {
        return (int) ((Long) key >>> Integer.SIZE);
      }
    }
  }
}
