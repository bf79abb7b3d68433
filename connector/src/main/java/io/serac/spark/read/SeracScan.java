package io.serac.spark.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.google.common.math.LongMath;
import io.serac.core.filter.Filter;
import io.serac.core.filter.FilterText;
import io.serac.core.scan.ScanPlan;
import io.serac.core.type.ReservedFields;
import io.serac.spark.convert.SparkFilters;
import io.serac.spark.convert.SparkTransforms;
import io.serac.spark.convert.SparkTypes;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportPartitioning;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.connector.read.SupportsRuntimeV2Filtering;
import org.apache.spark.sql.connector.read.colstats.ColumnStatistics;
import org.apache.spark.sql.connector.read.partitioning.Partitioning;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A scan of a table's rows. Spark asks for its plan many times; it is made once. */
final class SeracScan
    implements SupportsReportStatistics, SupportsRuntimeV2Filtering, SupportsReportPartitioning {
  private final ScanSpec spec;
  private final boolean takesRuntimeFilters;
  private final @Nullable Narrowing narrowing;
  private final Supplier<ScanBatch> unfiltered;
  private final Supplier<Map<NamedReference, ColumnStatistics>> columnEstimates;

  /**
   * Spark calls {@link #filter} and then {@link #toBatch}. One scan can stand in two places of a
   * plan with different filters, so each filter applies to that next call alone.
   */
  @SuppressWarnings("ThreadLocalUsage")
  private final ThreadLocal<Filter> runtimeFilter = ThreadLocal.withInitial(Filter::allRows);

  private volatile @Nullable ScanBatch filtered;
  private final @Nullable Supplier<MicroBatchStream> stream;
  private volatile boolean isStreamed;

  SeracScan(
      ScanSpec spec,
      Supplier<ScanPlan> plan,
      boolean takesRuntimeFilters,
      @Nullable Narrowing narrowing,
      @Nullable Supplier<MicroBatchStream> stream) {
    this.stream = stream;
    this.narrowing = narrowing;
    this.spec = spec;
    this.takesRuntimeFilters = takesRuntimeFilters;
    this.unfiltered = Suppliers.memoize(() -> ScanBatch.of(spec, spec.limited(plan.get())));
    this.columnEstimates = Suppliers.memoize(() -> ColumnEstimates.of(spec));
  }

  @Override
  public StructType readSchema() {
    return SparkTypes.toSpark(spec.projection());
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  @Override
  public Batch toBatch() {
    // Spark asks for the tasks of a grouped scan while it plans, which EXPLAIN does too.
    if (narrowing != null && !unfiltered.get().isGrouped()) {
      return new NarrowedBatch(() -> narrow(narrowing));
    }
    Filter pending = runtimeFilter.get();
    runtimeFilter.remove();
    if (pending.equals(Filter.allRows())) {
      return unfiltered.get();
    }
    ScanBatch batch = unfiltered.get().narrowedBy(pending);
    filtered = batch;
    return batch;
  }

  private ScanBatch narrow(Narrowing late) {
    ScanBatch batch = unfiltered.get().filteredBy(late);
    filtered = batch;
    return batch;
  }

  @Override
  public MicroBatchStream toMicroBatchStream(String checkpoint) {
    isStreamed = true;
    return requireNonNull(stream).get();
  }

  /** Any column can prune: by partition, by file statistics, and within files. */
  @Override
  public NamedReference[] filterAttributes() {
    return spec.projection().fields().stream()
        .filter(field -> takesRuntimeFilters && spec.limit() < 0)
        .filter(field -> field.type().isOrdered() && !ReservedFields.isReserved(field.id()))
        .map(
            field ->
                Expressions.column(SparkTransforms.quotedName(spec.table().schema(), field.id())))
        .toArray(NamedReference[]::new);
  }

  @Override
  public void filter(Predicate[] predicates) {
    runtimeFilter.set(
        Filter.and(
            runtimeFilter.get(), SparkFilters.bind(spec.table().schema(), predicates).filter()));
  }

  @Override
  public Partitioning outputPartitioning() {
    return unfiltered.get().partitioning();
  }

  /** The size is that of the rows in memory, which is what a broadcast costs. */
  @Override
  public Statistics estimateStatistics() {
    if (isStreamed) {
      // The table as it was when the stream was defined says nothing of a later batch.
      return new Estimate(OptionalLong.empty(), OptionalLong.empty(), Map.of());
    }
    long rows = unfiltered.get().rowEstimate();
    long bytes = LongMath.saturatedMultiply(rows, Math.max(1, readSchema().defaultSize()));
    return new Estimate(OptionalLong.of(bytes), OptionalLong.of(rows), columnEstimates.get());
  }

  private record Estimate(
      OptionalLong sizeInBytes,
      OptionalLong numRows,
      Map<NamedReference, ColumnStatistics> columnStats)
      implements Statistics {}

  @Override
  public CustomMetric[] supportedCustomMetrics() {
    return ScanMetrics.declared();
  }

  @Override
  public CustomTaskMetric[] reportDriverMetrics() {
    return isStreamed
        ? new CustomTaskMetric[0]
        : ScanMetrics.ofDriver(requireNonNullElse(filtered, unfiltered.get()).plan());
  }

  @Override
  public String description() {
    String filter = FilterText.of(spec.filter(), spec.table().schema());
    return "snapshot="
        + spec.table().snapshotId()
        + ", filter="
        + filter
        + (spec.limit() < 0 ? "" : ", limit=" + spec.limit());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SeracScan that
        && Objects.equals(narrowing, that.narrowing)
        && spec.identity().equals(that.spec.identity());
  }

  @Override
  public int hashCode() {
    return spec.identity().hashCode();
  }
}
