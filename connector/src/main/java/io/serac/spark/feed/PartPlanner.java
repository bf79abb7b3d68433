package io.serac.spark.feed;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.serac.core.feed.Changes;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.Positions;
import io.serac.core.scan.ChangedRows;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Split;
import io.serac.spark.read.FileSource;
import io.serac.spark.read.ReadOptions;
import io.serac.spark.read.RowFilter;
import io.serac.spark.source.LoadedTable;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Turns changed files into tasks that give only the rows that really changed. */
record PartPlanner(LoadedTable table, CaseInsensitiveStringMap options, Filter filter) {
  record Task(List<Part> parts) implements InputPartition {}

  /**
   * A part for each changed file. Where an insert and a delete could cancel, this runs a job.
   *
   * @param net whether they also cancel across commits
   */
  List<Part> parts(List<Changes> commits, boolean net) {
    List<Part> all = new ArrayList<>();
    for (int ordinal = 0; ordinal < commits.size(); ordinal++) {
      long snapshotId = commits.get(ordinal).step().after().id();
      for (ChangedRows rows : commits.get(ordinal).rows()) {
        all.add(new Part(all.size(), ordinal, snapshotId, rows, Split.whole(rows.file()), null));
      }
    }
    ToIntFunction<Part> scope = net ? part -> 0 : Part::ordinal;
    Map<Boolean, Set<Integer>> sides =
        all.stream()
            .collect(
                Collectors.partitioningBy(
                    part -> part.rows().isInsert(),
                    Collectors.mapping(scope::applyAsInt, Collectors.toSet())));
    Set<Integer> mixed =
        Sets.intersection(requireNonNull(sides.get(true)), requireNonNull(sides.get(false)));
    Predicate<Part> mayCancel = part -> mixed.contains(scope.applyAsInt(part));
    List<Part> parts = new ArrayList<>(all.stream().filter(mayCancel.negate()).toList());
    parts.addAll(uncancelled(all.stream().filter(mayCancel).toList(), net));
    return parts;
  }

  /** Those of the parts that hold rows which no others cancel, narrowed to these rows. */
  List<Part> uncancelled(List<Part> parts, boolean net) {
    if (parts.isEmpty()) {
      return parts;
    }
    Map<Integer, Positions> kept =
        new Cancellation(
                FileSource.of(table, options),
                table.schema().struct(),
                RowFilter.of(table.schema(), filter),
                net)
            .survivors(pack(parts), parts.stream().mapToLong(part -> part.rows().estimate()).sum());
    return parts.stream()
        .filter(part -> kept.containsKey(part.number()))
        .map(part -> part.keeping(requireNonNull(kept.get(part.number()))))
        .toList();
  }

  InputPartition[] tasks(List<Part> parts) {
    return pack(parts).toArray(InputPartition[]::new);
  }

  private List<Task> pack(List<Part> parts) {
    IdentityHashMap<PlannedFile, Part> byFile = new IdentityHashMap<>();
    parts.forEach(part -> byFile.put(part.split().file(), part));
    List<PlannedFile> files = parts.stream().map(part -> part.split().file()).toList();
    return ReadOptions.splitPlanner(table, options, files).plan(files).stream()
        .map(
            splits ->
                new Task(
                    splits.stream()
                        .map(split -> requireNonNull(byFile.get(split.file())).within(split))
                        .toList()))
        .toList();
  }
}
