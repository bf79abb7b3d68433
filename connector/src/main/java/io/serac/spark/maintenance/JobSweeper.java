package io.serac.spark.maintenance;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Streams;
import io.serac.core.maintenance.FileSet;
import io.serac.core.maintenance.Orphans;
import io.serac.core.maintenance.Sweep;
import io.serac.core.maintenance.Sweeper;
import io.serac.core.maintenance.TableFile;
import io.serac.core.maintenance.Tally;
import io.serac.spark.compat.Jobs;
import io.serac.spark.compat.Packed;
import io.serac.spark.storage.SparkStorage;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;

/**
 * Sweeps on the cluster: tasks read the manifests and list the folders, one shuffle joins them by
 * path, and tasks delete what is left. No list of files passes through the driver.
 *
 * @param maxDeleters how many tasks may delete at once
 */
public record JobSweeper(SparkStorage storage, Optional<Integer> maxDeleters) implements Sweeper {
  private static final int FILES_PER_TASK = 250_000;

  /** Below a table's folder lie its data folder, and below that its partitions. */
  private static final int LEVELS_SPLIT = 2;

  @Override
  public Tally sweep(Sweep sweep, List<FileSet> candidates, Supplier<List<FileSet>> needed) {
    SparkStorage files = storage;
    JavaRDD<Packed<FileSet>> sets = distribute(candidates);
    if (candidates.stream().anyMatch(FileSet.Below.class::isInstance)) {
      for (int level = 0; level < LEVELS_SPLIT; level++) {
        sets =
            sets.flatMap(set -> set.open().split(files).stream().map(Packed::new).iterator())
                .repartition(tasksFor(0));
      }
    }
    return sweep(sweep, sets.flatMap(set -> set.open().read(files).iterator()), needed);
  }

  /** Sweeps the files that a table of {@code file_path} and {@code last_modified} names. */
  public Orphans.Search searching(Dataset<Row> listing) {
    SparkStorage files = storage;
    JavaRDD<Row> rows =
        listing.selectExpr("file_path", "unix_millis(last_modified)").na().drop().javaRDD();
    return (sweep, below, needed) ->
        sweep(
            sweep,
            rows.mapPartitions(
                part ->
                    below
                        .among(
                            files,
                            Streams.stream(part)
                                .map(row -> Map.entry(row.getString(0), row.getLong(1))))
                        .iterator()),
            needed);
  }

  /** Only strings are shuffled, which every serializer can carry. */
  private Tally sweep(Sweep sweep, JavaRDD<TableFile> candidates, Supplier<List<FileSet>> needed) {
    SparkStorage files = storage;
    JavaPairRDD<String, String[]> suspects =
        candidates
            .mapToPair(
                file ->
                    new Tuple2<>(
                        sweep.placeOf(file).path(), new String[] {file.path(), file.kind().name()}))
            .persist(StorageLevel.DISK_ONLY());
    try {
      long count = Jobs.run(suspects::count);
      List<FileSet> witnesses = needed.get();
      JavaPairRDD<String, String> stores =
          distribute(witnesses)
              .flatMap(set -> set.open().read(files).map(sweep::placeOf).iterator())
              .mapToPair(place -> new Tuple2<>(place.path(), place.store()));
      JavaRDD<TableFile> unneeded =
          suspects
              .cogroup(stores, tasksFor(count + FileSet.sizeOf(witnesses)))
              .values()
              .flatMap(group -> unneeded(sweep, group._1(), group._2()));
      // Judging a file may refuse the whole sweep, so all are judged before the first is deleted.
      Jobs.run(unneeded::count);
      int maxPaths = sweep.maxPaths();
      JavaRDD<Packed<Tally>> tallies =
          maxDeleters
              .map(unneeded::coalesce)
              .orElse(unneeded)
              .mapPartitions(part -> List.of(new Packed<>(sweep.delete(files, part))).iterator());
      return Jobs.run(
              () -> tallies.treeReduce((a, b) -> new Packed<>(a.open().plus(b.open(), maxPaths))))
          .open();
    } finally {
      suspects.unpersist(false);
    }
  }

  private static Iterator<TableFile> unneeded(
      Sweep sweep, Iterable<String[]> spellings, Iterable<String> neededIn) {
    return Streams.stream(spellings)
        .limit(1)
        .map(parts -> new TableFile(parts[0], TableFile.Kind.valueOf(parts[1])))
        .filter(file -> sweep.isUnneeded(file, ImmutableSet.copyOf(neededIn)))
        .iterator();
  }

  private static JavaRDD<Packed<FileSet>> distribute(List<FileSet> sets) {
    int tasks = Math.max(1, Math.min(sets.size(), tasksFor(FileSet.sizeOf(sets))));
    // Dealt out in turn, since the largest sets come first.
    List<Packed<FileSet>> dealt =
        IntStream.range(0, sets.size())
            .boxed()
            .sorted(Comparator.comparingInt(i -> i % tasks))
            .map(i -> new Packed<>(sets.get(i)))
            .toList();
    return JavaSparkContext.fromSparkContext(SparkSession.active().sparkContext())
        .parallelize(dealt, tasks);
  }

  private static int tasksFor(long files) {
    return (int) Math.max(2L * Jobs.cores(), files / FILES_PER_TASK);
  }
}
