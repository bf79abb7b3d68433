package io.serac.spark.compat;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.V2ExpressionBuilder;
import org.apache.spark.sql.connector.expressions.filter.AlwaysFalse;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.types.StructType;
import scala.jdk.javaapi.OptionConverters;

/** What Spark would push into a scan for a condition, once it has resolved and simplified it. */
public final class PushedPredicates {
  private PushedPredicates() {}

  /** The terms that have a counterpart among Spark's connector predicates. */
  public static Predicate[] of(StructType columns, String condition) {
    return in(filtering(columns, condition).optimizedPlan());
  }

  /** A query that applies the condition to no rows. It is planned, and never run. */
  static QueryExecution filtering(StructType columns, String condition) {
    return Jobs.rows(List.of(), columns, none -> Collections.emptyIterator())
        .where(condition)
        .queryExecution();
  }

  static Predicate[] in(LogicalPlan plan) {
    if (plan instanceof LocalRelation) {
      return new Predicate[] {new AlwaysFalse()};
    }
    return (plan instanceof Filter filter ? terms(filter.condition()) : Stream.<Expression>empty())
        .flatMap(
            term ->
                OptionConverters.toJava(new V2ExpressionBuilder(term, true).buildPredicate())
                    .stream())
        .toArray(Predicate[]::new);
  }

  private static Stream<Expression> terms(Expression condition) {
    return condition instanceof And and
        ? Stream.concat(terms(and.left()), terms(and.right()))
        : Stream.of(condition);
  }
}
