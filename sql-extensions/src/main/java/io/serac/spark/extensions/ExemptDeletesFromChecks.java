package io.serac.spark.extensions;

import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeRows;
import org.apache.spark.sql.catalyst.plans.logical.WriteDelta;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.util.RowDeltaUtils;
import org.apache.spark.sql.types.DataTypes;

/**
 * Spark checks constraints on every row that a MERGE emits, also on the all-null rows that stand
 * for deletes. A constraint such as {@code x IS NOT NULL} would then forbid deleting.
 */
final class ExemptDeletesFromChecks extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return Plans.rewrite(
        plan,
        WriteDelta.class,
        write -> {
          if (Plans.ourChange(write).isEmpty()
              || !(write.query() instanceof Filter checks
                  && checks.child() instanceof MergeRows rows)) {
            return write;
          }
          Expression isDelete =
              new EqualTo(
                  rows.output().head(),
                  new Literal(RowDeltaUtils.DELETE_OPERATION(), DataTypes.IntegerType));
          return Plans.withChildren(
              write, new Filter(new If(isDelete, Literal.TrueLiteral(), checks.condition()), rows));
        });
  }
}
