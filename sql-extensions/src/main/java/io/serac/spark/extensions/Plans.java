package io.serac.spark.extensions;

import io.serac.spark.rowlevel.RowChange;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.plans.logical.AppendData;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.plans.logical.WriteDelta;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.AbstractPartialFunction;

/** Spark's plans, from Java. Nodes are only read or given new children: constructors change. */
final class Plans {
  private Plans() {}

  /** Applies a rewrite to each node of one class that has not been analyzed before. */
  static <T extends LogicalPlan> LogicalPlan rewrite(
      LogicalPlan plan, Class<T> type, Function<T, LogicalPlan> rewrite) {
    return plan.resolveOperatorsUp(
        new AbstractPartialFunction<>() {
          @Override
          public boolean isDefinedAt(LogicalPlan node) {
            return type.isInstance(node) && node.resolved();
          }

          @Override
          public LogicalPlan apply(LogicalPlan node) {
            return rewrite.apply(type.cast(node));
          }
        });
  }

  static Optional<RowChange> ourChange(WriteDelta write) {
    return write.operation() instanceof RowChange change ? Optional.of(change) : Optional.empty();
  }

  /** The target of an append, or of a MERGE that only inserts, which has its own node from 4.2. */
  static Optional<DataSourceV2Relation> appendedTo(LogicalPlan plan) {
    return plan instanceof V2WriteCommand write
            && (write instanceof AppendData || plan.nodeName().equals("InsertOnlyMerge"))
            && write.table() instanceof DataSourceV2Relation target
        ? Optional.of(target)
        : Optional.empty();
  }

  static LogicalPlan withChildren(LogicalPlan plan, LogicalPlan... children) {
    return plan.withNewChildren(seq(List.of(children)));
  }

  /** A copy of a node with one of its parts replaced, whatever its constructor takes. */
  static LogicalPlan replacing(LogicalPlan plan, Object part, Object replacement) {
    List<Object> parts = list(plan.productIterator().toSeq());
    return plan.makeCopy(parts.stream().map(each -> each == part ? replacement : each).toArray());
  }

  /**
   * From Spark 4.2 a write holds a second copy of its source, to filter its scan at run time. Ours
   * takes no such filter, and Spark would refuse the copy of a source that is not deterministic.
   */
  static LogicalPlan withoutGroupFilter(LogicalPlan write) {
    int index = write.productElementNames().indexOf("groupFilterCondition");
    if (index < 0) {
      return write;
    }
    Object[] parts = list(write.productIterator().toSeq()).toArray();
    parts[index] = scala.Option.empty();
    return write.makeCopy(parts);
  }

  /**
   * An append, with another table in place of {@code table} as its target and wherever it reads it.
   */
  static LogicalPlan retargeted(LogicalPlan append, Table table, Table other) {
    LogicalPlan target = appendedTo(append).orElseThrow();
    return withChildren(
        replacing(append, target, withTable(target, table, other)),
        withTable(append.children().head(), table, other));
  }

  private static LogicalPlan withTable(LogicalPlan plan, Table table, Table other) {
    return plan instanceof DataSourceV2Relation relation && relation.table().equals(table)
        ? replacing(relation, table, other)
        : withChildren(
            plan,
            list(plan.children()).stream()
                .map(child -> withTable(child, table, other))
                .toArray(LogicalPlan[]::new));
  }

  static <T> Seq<T> seq(List<T> list) {
    return CollectionConverters.asScala(list).toList();
  }

  static <T> List<T> list(scala.collection.Seq<T> seq) {
    return CollectionConverters.asJava(seq);
  }
}
