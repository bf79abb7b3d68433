package io.serac.spark.write;

import io.serac.core.metadata.PartitionField;
import io.serac.core.type.Schema;
import io.serac.spark.convert.SparkTransforms;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.write.WriteOptions.DistributionMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.connector.distributions.Distribution;
import org.apache.spark.sql.connector.distributions.Distributions;
import org.apache.spark.sql.connector.distributions.UnspecifiedDistribution;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NullOrdering;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.write.RequiresDistributionAndOrdering;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * How Spark is asked to shuffle and sort rows before they are written.
 *
 * @param clustered whether each task then gets the rows of a partition one after another
 */
public record Layout(
    Distribution distribution, List<SortOrder> ordering, long advisorySize, boolean clustered) {
  public static final Layout ANY = new Layout(Distributions.unspecified(), List.of(), 0, false);

  /** The layout that the table declares; {@code choice} is the mode that the user set, if any. */
  public static Layout of(
      LoadedTable table, CaseInsensitiveStringMap options, Optional<DistributionMode> choice) {
    Schema schema = table.schema();
    List<Expression> partitioning = new ArrayList<>();
    boolean complete = true;
    for (PartitionField field : table.metadata().spec().fields()) {
      Optional<Expression> key = key(schema, field.sourceId(), field.transform());
      key.ifPresent(partitioning::add);
      complete &= key.isPresent() || field.isDropped();
    }
    List<SortOrder> declared = new ArrayList<>();
    for (io.serac.core.metadata.SortOrder.Key key : table.metadata().sortOrder().keys()) {
      SortDirection direction =
          key.ascending() ? SortDirection.ASCENDING : SortDirection.DESCENDING;
      NullOrdering nulls = key.nullsFirst() ? NullOrdering.NULLS_FIRST : NullOrdering.NULLS_LAST;
      key(schema, key.sourceId(), key.transform())
          .ifPresent(found -> declared.add(Expressions.sort(found, direction, nulls)));
    }
    List<SortOrder> ordering = partitionsFirst(partitioning, declared);
    DistributionMode mode =
        choice.orElse(declared.isEmpty() ? DistributionMode.HASH : DistributionMode.RANGE);
    Distribution distribution = Distributions.unspecified();
    if (mode == DistributionMode.HASH && !partitioning.isEmpty()) {
      distribution = Distributions.clustered(partitioning.toArray(Expression[]::new));
    } else if (mode == DistributionMode.RANGE && !ordering.isEmpty()) {
      distribution = Distributions.ordered(ordering.toArray(SortOrder[]::new));
    }
    boolean sorts = !declared.isEmpty() || !WriteOptions.FANOUT.from(table, options);
    long size =
        distribution instanceof UnspecifiedDistribution
            ? 0
            : WriteOptions.ADVISORY_SIZE.from(table, options);
    return new Layout(distribution, sorts ? ordering : List.of(), size, sorts && complete);
  }

  /** A partition key that the sort order also names takes its direction from there. */
  private static List<SortOrder> partitionsFirst(
      List<Expression> partitioning, List<SortOrder> declared) {
    Map<Expression, SortOrder> ordering = new LinkedHashMap<>();
    partitioning.forEach(key -> ordering.put(key, Expressions.sort(key, SortDirection.ASCENDING)));
    declared.forEach(order -> ordering.put(order.expression(), order));
    return List.copyOf(ordering.values());
  }

  private static Optional<Expression> key(
      Schema schema, int sourceId, io.serac.core.transform.Transform transform) {
    if (transform instanceof io.serac.core.transform.Transform.Unknown unknown) {
      throw unknown.refusal();
    }
    return schema
        .find(sourceId)
        .filter(source -> SparkTransforms.isComputable(transform, source.type()))
        .map(source -> SparkTransforms.toSpark(schema, sourceId, transform));
  }

  /**
   * A write that asks for a layout. Spark may still split a skewed partition over several tasks.
   */
  public interface Requested extends RequiresDistributionAndOrdering {
    Layout layout();

    @Override
    default Distribution requiredDistribution() {
      return layout().distribution();
    }

    @Override
    default boolean distributionStrictlyRequired() {
      return false;
    }

    @Override
    default SortOrder[] requiredOrdering() {
      return layout().ordering().toArray(SortOrder[]::new);
    }

    @Override
    default long advisoryPartitionSizeInBytes() {
      return layout().advisorySize();
    }
  }
}
