package io.serac.spark.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import io.serac.core.filter.Condition;
import io.serac.core.filter.Filter;
import io.serac.core.keyed.KeyLookup;
import io.serac.core.keyed.Keying;
import io.serac.core.metadata.Positions;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.ScanPlan;
import io.serac.core.scan.Split;
import io.serac.core.scan.SplitPlanner;
import io.serac.core.type.Field;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.source.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.partitioning.Partitioning;
import org.apache.spark.sql.connector.read.partitioning.UnknownPartitioning;
import org.jspecify.annotations.Nullable;

/** A scan's files, as tasks. */
final class ScanBatch implements Batch {
  /** A filter from a join travels with every task, so a long one prunes only files. */
  private static final int MAX_VALUES_PER_TASK = 2_000;

  private final ScanSpec spec;
  private final ScanPlan plan;
  private final Grouping grouping;
  private final Filter runtimeFilter;
  private final Map<String, Positions> indexed;
  private final long rowEstimate;
  private final Supplier<InputPartition[]> tasks = Suppliers.memoize(this::planTasks);

  private ScanBatch(
      ScanSpec spec,
      ScanPlan planned,
      Grouping grouping,
      Filter runtimeFilter,
      @Nullable Narrowing late) {
    this.spec = spec;
    this.indexed = lookUp(spec.table(), planned, Filter.and(spec.filter(), runtimeFilter), late);
    this.plan =
        indexed.isEmpty()
            ? planned
            : planned.narrowedTo(
                planned.files().stream()
                    .filter(file -> !new Positions().equals(indexed.get(file.path())))
                    .toList());
    this.grouping = grouping;
    this.runtimeFilter = runtimeFilter;
    this.rowEstimate =
        plan.files().stream()
            .mapToLong(file -> file.liveRows().orElse(file.file().recordCount()))
            .sum();
  }

  private static Map<String, Positions> lookUp(
      LoadedTable table, ScanPlan plan, Filter filter, @Nullable Narrowing late) {
    if (plan.files().isEmpty()
        || table.metadata().uniqueKey().isEmpty()
        || !Setting.fromSession(ReadOptions.RECORD_INDEX)) {
      return Map.of();
    }
    List<Field> key = Keying.keyOf(table.schema());
    return Optional.ofNullable(late)
        .flatMap(merge -> merge.tuples(key))
        .or(() -> KeyLookup.keysIn(filter, key))
        .map(
            keys ->
                KeyLookup.rowsWith(
                    keys,
                    table.storage(),
                    table.metadata(),
                    key,
                    Lists.transform(plan.files(), PlannedFile::file)))
        .orElse(Map.of());
  }

  static ScanBatch of(ScanSpec spec, ScanPlan plan) {
    return new ScanBatch(spec, plan, Grouping.of(spec, plan.files()), Filter.allRows(), null);
  }

  /** Plans again, since the first plan kept no statistics for the filter's columns. */
  ScanBatch narrowedBy(Filter filter) {
    return new ScanBatch(
        spec,
        spec.target().plan(Filter.and(spec.filter(), filter), Set.of()),
        grouping,
        filter,
        null);
  }

  /** As if the filter had been pushed down: it reaches every task, however long it is. */
  ScanBatch filteredBy(Narrowing late) {
    Filter filter = late.of(plan);
    if (filter.equals(Filter.allRows())) {
      return this;
    }
    Filter both = Filter.and(spec.filter(), filter);
    return new ScanBatch(
        new ScanSpec(spec.target(), spec.options(), spec.projection(), both, spec.limit()),
        spec.target().plan(both, Set.of()),
        grouping,
        Filter.allRows(),
        late);
  }

  boolean isGrouped() {
    return !grouping.isNone();
  }

  ScanPlan plan() {
    return plan;
  }

  long rowEstimate() {
    return rowEstimate;
  }

  Partitioning partitioning() {
    return grouping.isNone()
        ? new UnknownPartitioning(0)
        : grouping.partitioning(tasks.get().length);
  }

  @Override
  public InputPartition[] planInputPartitions() {
    return tasks.get();
  }

  private InputPartition[] planTasks() {
    List<PlannedFile> files = plan.files().stream().map(PlannedFile::withoutStats).toList();
    SplitPlanner planner = ReadOptions.splitPlanner(spec.table(), spec.options(), files);
    RowFilter narrowed = narrowed();
    List<ReadTask> planned = new ArrayList<>();
    if (grouping.isNone()) {
      planner
          .plan(files)
          .forEach(splits -> planned.add(new ReadTask.Plain(splits, narrowed, indexedIn(splits))));
    } else {
      grouping
          .group(files)
          .forEach(
              (key, group) ->
                  planner
                      .plan(group)
                      .forEach(
                          splits ->
                              planned.add(
                                  new ReadTask.Keyed(
                                      splits, narrowed, indexedIn(splits), grouping.toRow(key)))));
    }
    return planned.toArray(InputPartition[]::new);
  }

  private Map<String, Positions> indexedIn(List<Split> splits) {
    return splits.stream()
        .map(split -> split.file().path())
        .distinct()
        .filter(indexed::containsKey)
        .collect(toMap(path -> path, path -> requireNonNull(indexed.get(path))));
  }

  private @Nullable RowFilter narrowed() {
    long values =
        Stream.concat(runtimeFilter.predicates(), spec.filter().predicates())
            .mapToLong(
                predicate ->
                    predicate.condition() instanceof Condition.In in ? in.values().size() : 1)
            .sum();
    return runtimeFilter.equals(Filter.allRows()) || values > MAX_VALUES_PER_TASK
        ? null
        : RowFilter.of(spec.table().schema(), Filter.and(spec.filter(), runtimeFilter));
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return new TaskReaders(
        FileSource.of(spec.table(), spec.options()),
        spec.projection(),
        RowFilter.of(spec.table().schema(), spec.filter()));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ScanBatch that
        && spec.identity().equals(that.spec.identity())
        && runtimeFilter.equals(that.runtimeFilter)
        && grouping.fields().equals(that.grouping.fields());
  }

  @Override
  public int hashCode() {
    return spec.identity().hashCode();
  }
}
