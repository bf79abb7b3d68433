package io.serac.spark.extensions;

import com.google.common.collect.ImmutableList;
import io.serac.core.keyed.Keying;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.spark.rowlevel.SourceKeys;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.ApplyFunctionExpression;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.Inner$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * The terms of a MERGE's condition that equate a column of the target with a value of the source.
 *
 * @param values the source's side of each term, in the order of {@code columns}
 * @param preconditions the terms on the source alone, if the join drops the rows that fail them
 * @param holdsCompositeKey whether the columns include all of several identifier fields
 */
record JoinKeys(
    List<Field> columns,
    List<Expression> values,
    List<Expression> preconditions,
    boolean holdsCompositeKey) {

  static Optional<JoinKeys> of(Join join, LogicalPlan target, Schema schema) {
    Map<Field, Expression> keys = new LinkedHashMap<>();
    List<Expression> preconditions = new ArrayList<>();
    Deque<Expression> terms = new ArrayDeque<>(Plans.list(join.condition().toList()));
    while (!terms.isEmpty()) {
      Expression term = terms.pop();
      if (term instanceof And and) {
        terms.addAll(List.of(and.left(), and.right()));
      } else if (join.joinType().equals(Inner$.MODULE$)
          && term.references().intersect(target.outputSet()).isEmpty()) {
        preconditions.add(term);
      } else if (term instanceof EqualTo || term instanceof EqualNullSafe) {
        List<Expression> sides =
            List.of(((BinaryComparison) term).left(), ((BinaryComparison) term).right());
        for (int side = 0; side < 2; side++) {
          Expression value = sides.get(1 - side);
          if (value.references().intersect(target.outputSet()).isEmpty()) {
            column(sides.get(side), target, schema)
                .ifPresent(column -> keys.putIfAbsent(column, value));
          }
        }
      }
    }
    if (keys.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new JoinKeys(
            List.copyOf(keys.keySet()),
            List.copyOf(keys.values()),
            preconditions,
            schema.identifierIds().size() > 1 && keys.keySet().containsAll(Keying.keyOf(schema))));
  }

  /** The target's column that an expression is, perhaps widened from int to long. */
  private static Optional<Field> column(Expression expression, LogicalPlan target, Schema schema) {
    if (expression instanceof Cast cast && cast.dataType().equals(DataTypes.LongType)) {
      return column(cast.child(), target, schema).filter(field -> field.type() == Type.Simple.INT);
    }
    return expression instanceof AttributeReference attribute
            && target.outputSet().contains(attribute)
        ? schema
            .find(List.of(attribute.name()), false)
            .filter(field -> SourceKeys.supports(field.type()))
        : Optional.empty();
  }

  /** The source, noting each row's key as it passes. */
  LogicalPlan watch(LogicalPlan source, SourceKeys seen) {
    DataType[] types = values.stream().map(Expression::dataType).toArray(DataType[]::new);
    // Spark pushes no term past the noting, yet one may guard a key's cast or prune the source.
    LogicalPlan rows = source;
    for (Expression term : preconditions) {
      rows = new Filter(term, rows);
    }
    // As a filter's own condition it would be pushed down, and compute the source's columns anew.
    Alias noted =
        new Alias(
            new ApplyFunctionExpression(new NoteKey(seen, types), Plans.seq(values)),
            "noted",
            NamedExpression.newExprId(),
            Plans.seq(List.of()),
            scala.Option.empty(),
            Plans.seq(List.of()));
    List<NamedExpression> columns = new ArrayList<>(Plans.list(source.output()));
    Project noting =
        new Project(
            Plans.seq(ImmutableList.<NamedExpression>builder().addAll(columns).add(noted).build()),
            rows);
    return new Project(Plans.seq(columns), new Filter(noted.toAttribute(), noting));
  }
}
