package io.serac.spark.compat;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.InterpretedPredicate;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.jdk.javaapi.CollectionConverters;

/**
 * A user's condition, parsed and resolved by Spark, but tested outside any query. So it is in no
 * plan that Spark shows or logs, and no error here repeats it.
 */
public final class RowCondition implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String UNRESOLVED = "(UNRESOLVED_COLUMN|FIELD_NOT_FOUND).*";

  private final Expression bound;

  /**
   * A condition, and what it needs.
   *
   * @param fields the ordinals that lead to each column, and each field of a struct, that it reads
   * @param columns the ordinals of the columns that the tested rows must have, in their order
   * @param pushed some terms that every passing row passes
   */
  public record Resolved(
      RowCondition condition,
      Set<List<Integer>> fields,
      List<Integer> columns,
      List<Predicate> pushed) {}

  private RowCondition(Expression bound) {
    this.bound = bound;
  }

  public static Resolved resolve(StructType columns, String text) {
    try {
      return resolve(PushedPredicates.filtering(columns, text));
    } catch (SeracException e) {
      throw e;
    } catch (Exception e) { // Spark throws its checked exceptions undeclared
      ErrorCode code =
          nameOf(e).matches(UNRESOLVED) ? ErrorCode.COLUMN_NOT_FOUND : ErrorCode.INVALID_ARGUMENT;
      throw code.error(
          "The condition is not valid for this table (%s). Try it in a SELECT.", nameOf(e));
    }
  }

  private static Resolved resolve(QueryExecution query) {
    if (!(query.analyzed() instanceof Filter analyzed)
        || !analyzed.condition().deterministic()
        || partsOf(analyzed.condition()).anyMatch(PlanExpression.class::isInstance)) {
      throw unsupported();
    }
    List<Attribute> all = CollectionConverters.asJava(analyzed.child().output());
    Set<List<Integer>> fields =
        partsOf(analyzed.condition()).flatMap(part -> pathOf(part, all).stream()).collect(toSet());
    List<Integer> columns = fields.stream().map(path -> path.get(0)).distinct().sorted().toList();
    LogicalPlan plan = query.optimizedPlan();
    return new Resolved(
        new RowCondition(bind(conditionOf(plan), Lists.transform(columns, all::get))),
        fields,
        columns,
        List.of(PushedPredicates.in(plan)));
  }

  private static Expression bind(Expression part, List<Attribute> columns) {
    return part instanceof AttributeReference column
        ? new BoundReference(placeOf(column, columns), column.dataType(), true)
        : part.mapChildren(child -> bind(child, columns));
  }

  private static int placeOf(Attribute column, List<Attribute> columns) {
    return Iterables.indexOf(columns, each -> each.exprId().equals(column.exprId()));
  }

  private static Expression conditionOf(LogicalPlan plan) {
    if (plan.children().isEmpty()) {
      return new Literal(!(plan instanceof LocalRelation), DataTypes.BooleanType);
    } else if (plan instanceof Filter filter && filter.child().children().isEmpty()) {
      return filter.condition();
    }
    throw unsupported();
  }

  private static SeracException unsupported() {
    return ErrorCode.INVALID_ARGUMENT.error(
        "The condition must depend on the row alone: no subquery, Python function or random value."
            + " Put what a subquery gives in a session variable.");
  }

  private static Stream<Expression> partsOf(Expression whole) {
    return Stream.concat(
        Stream.of(whole),
        CollectionConverters.asJava(whole.children()).stream().flatMap(RowCondition::partsOf));
  }

  private static Optional<List<Integer>> pathOf(Expression part, List<Attribute> columns) {
    if (part instanceof AttributeReference column) {
      return Optional.of(List.of(placeOf(column, columns)));
    } else if (part instanceof GetStructField field) {
      return pathOf(field.child(), columns)
          .map(outer -> Stream.concat(outer.stream(), Stream.of(field.ordinal())).toList());
    }
    return Optional.empty();
  }

  private static String nameOf(Exception error) {
    return error instanceof SparkThrowable spark && spark.getCondition() != null
        ? spark.getCondition()
        : error.getClass().getSimpleName();
  }

  /** A test for one thread. It is interpreted, since Spark may log the code that it generates. */
  public Function<InternalRow, Boolean> newTest() {
    InterpretedPredicate test = new InterpretedPredicate(bound);
    test.initialize(0);
    return row -> {
      try {
        return test.eval(row);
      } catch (Exception e) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "The condition fails on a stored row, which may be a deleted one (%s). Use a form that"
                + " cannot fail, such as try_cast.",
            nameOf(e));
      }
    };
  }
}
