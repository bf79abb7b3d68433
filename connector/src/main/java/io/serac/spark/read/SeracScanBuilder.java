package io.serac.spark.read;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import io.serac.core.filter.Filter;
import io.serac.core.filter.Match;
import io.serac.core.metadata.PartitionField;
import io.serac.core.scan.FileMatcher;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.ScanPlan;
import io.serac.core.type.Type;
import io.serac.spark.convert.SparkFilters;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.source.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownAggregates;
import org.apache.spark.sql.connector.read.SupportsPushDownLimit;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** Takes what Spark pushes down, and builds the scan. */
public final class SeracScanBuilder
    implements SupportsPushDownV2Filters,
        SupportsPushDownRequiredColumns,
        SupportsPushDownLimit,
        SupportsPushDownAggregates {

  /** Learns what a row-level statement reads. */
  public interface Listener {
    void planned(Filter filter, List<PlannedFile> files);
  }

  private final ReadTarget target;
  private final CaseInsensitiveStringMap options;
  private final @Nullable Listener listener;
  private Type.Struct projection;
  private Filter filter = Filter.allRows();
  private Predicate[] pushed = {};
  private @Nullable ScanPlan plan;
  private int limit = -1;
  private @Nullable Narrowing narrowing;
  private @Nullable Scan aggregates;
  private @Nullable Supplier<MicroBatchStream> stream;

  public SeracScanBuilder(LoadedTable table, CaseInsensitiveStringMap options) {
    this(ReadTarget.of(table, options), options, null);
  }

  /** The scan of a row-level statement's target, which takes no filters at run time. */
  public SeracScanBuilder(LoadedTable table, CaseInsensitiveStringMap options, Listener listener) {
    this(new ReadTarget(table, null), options, listener);
  }

  private SeracScanBuilder(
      ReadTarget target, CaseInsensitiveStringMap options, @Nullable Listener listener) {
    this.target = target;
    this.options = options;
    this.listener = listener;
    this.projection = target.table().schema().struct();
  }

  /** Gives the source that Spark gets if it streams the scan. */
  public SeracScanBuilder streamedBy(Supplier<MicroBatchStream> source) {
    stream = source;
    return this;
  }

  public SeracScanBuilder narrowedBy(@Nullable Narrowing late) {
    narrowing = late;
    return this;
  }

  @Override
  public Predicate[] pushPredicates(Predicate[] predicates) {
    List<SparkFilters.Bound> bound =
        Stream.of(predicates)
            .map(each -> SparkFilters.bind(target.table().schema(), each))
            .toList();
    filter = Filter.and(Lists.transform(bound, SparkFilters.Bound::filter));
    plan = null;
    List<Predicate> used = new ArrayList<>();
    List<Predicate> left = new ArrayList<>();
    for (int i = 0; i < predicates.length; i++) {
      if (!bound.get(i).filter().equals(Filter.allRows())) {
        used.add(predicates[i]);
      }
      if (!settledByPartitions(bound.get(i))) {
        left.add(predicates[i]);
      }
    }
    pushed = used.toArray(Predicate[]::new);
    return left.toArray(Predicate[]::new);
  }

  /**
   * Spark must keep any other predicate even though the reader applies it: Spark prunes the other
   * side of a join dynamically only if it sees a filter on this side.
   */
  private boolean settledByPartitions(SparkFilters.Bound bound) {
    LoadedTable table = target.table();
    Set<Integer> sources =
        table.metadata().spec().fields().stream().map(PartitionField::sourceId).collect(toSet());
    if (!bound.exact() || !sources.containsAll(bound.filter().fieldIds())) {
      return false;
    }
    FileMatcher matcher = new FileMatcher(table.metadata(), table.schema(), bound.filter());
    return plan().files().stream()
        .allMatch(file -> matcher.match(file.file().partition()) == Match.ALL);
  }

  @Override
  public Predicate[] pushedPredicates() {
    return pushed;
  }

  @Override
  public void pruneColumns(StructType wanted) {
    projection = MetadataColumns.project(target.table(), wanted);
  }

  @Override
  public boolean pushLimit(int rows) {
    limit = rows;
    return true;
  }

  @Override
  public boolean supportCompletePushDown(Aggregation aggregation) {
    return pushAggregation(aggregation);
  }

  @Override
  public boolean pushAggregation(Aggregation aggregation) {
    if (aggregates == null
        && listener == null
        && Setting.fromSession(ReadOptions.AGGREGATE_PUSH_DOWN)) {
      aggregates =
          Aggregates.answer(
                  target.table(), aggregation, fields -> fields.isEmpty() ? plan() : plan(fields))
              .orElse(null);
    }
    return aggregates != null;
  }

  @Override
  public Scan build() {
    if (aggregates != null) {
      return aggregates;
    }
    FileSource.checkReadable(projection);
    if (listener != null) {
      listener.planned(filter, plan().files());
    }
    ScanSpec spec = new ScanSpec(target, options, projection, filter, limit);
    return new SeracScan(
        spec, this::plan, listener == null && narrowing == null, narrowing, stream);
  }

  private ScanPlan plan() {
    if (plan == null) {
      plan = plan(Set.of());
    }
    return plan;
  }

  /** Only now is it known that the read is no stream. */
  private ScanPlan plan(Set<Integer> statsFields) {
    FeedOptions.refuseInBatch(options);
    return target.plan(filter, statsFields);
  }
}
