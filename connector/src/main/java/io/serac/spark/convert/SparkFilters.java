package io.serac.spark.convert;

import io.serac.core.filter.Condition;
import io.serac.core.filter.Condition.Compare;
import io.serac.core.filter.Filter;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Binds Spark's predicates to a schema. A part that has no counterpart is taken to pass, so the
 * filter passes at least the rows that the predicates do.
 */
public final class SparkFilters {
  private final Schema schema;
  private boolean exact = true;

  /**
   * A translated predicate.
   *
   * @param exact whether the filter passes no other rows either
   */
  public record Bound(Filter filter, boolean exact) {}

  private SparkFilters(Schema schema) {
    this.schema = schema;
  }

  /** The conjunction of the predicates. */
  public static Bound bind(Schema schema, Predicate... predicates) {
    SparkFilters binder = new SparkFilters(schema);
    Filter filter =
        Filter.and(Stream.of(predicates).map(each -> binder.bind(each, false)).toList());
    return new Bound(filter, binder.exact);
  }

  /** The rows for which the predicate is true or, if {@code negated}, false. Never the unknown. */
  private Filter bind(Predicate predicate, boolean negated) {
    Expression[] operands = predicate.children();
    return switch (predicate.name()) {
      case "ALWAYS_TRUE" -> negated ? Filter.noRows() : Filter.allRows();
      case "ALWAYS_FALSE" -> negated ? Filter.allRows() : Filter.noRows();
      case "NOT" -> bind((Predicate) operands[0], !negated);
      case "AND", "OR" -> {
        List<Filter> parts = terms(predicate).stream().map(term -> bind(term, negated)).toList();
        yield predicate.name().equals("AND") != negated ? Filter.and(parts) : Filter.or(parts);
      }
      default -> {
        Filter leaf =
            operands.length == 0
                ? null
                : column(operands[0]).map(field -> leaf(predicate, field, negated)).orElse(null);
        exact &= leaf != null;
        yield leaf == null ? Filter.allRows() : leaf;
      }
    };
  }

  /** Flattens a chain of one connective without recursion: it may be thousands deep. */
  private static List<Predicate> terms(Predicate chain) {
    List<Predicate> terms = new ArrayList<>();
    Deque<Predicate> pending = new ArrayDeque<>(List.of(chain));
    while (!pending.isEmpty()) {
      Predicate next = pending.pop();
      if (next.name().equals(chain.name())) {
        pending.push((Predicate) next.children()[1]);
        pending.push((Predicate) next.children()[0]);
      } else {
        terms.add(next);
      }
    }
    return terms;
  }

  /** The field that an expression is, if it is one and not in a list or map. */
  public static Optional<Field> column(Schema schema, Expression expression) {
    return expression instanceof NamedReference reference
        ? schema
            .find(List.of(reference.fieldNames()), false)
            .filter(field -> !schema.isRepeated(field.id()) && SparkTypes.isMapped(field.type()))
        : Optional.empty();
  }

  private Optional<Field> column(Expression expression) {
    return column(schema, expression);
  }

  private static @Nullable Filter leaf(Predicate predicate, Field field, boolean negated) {
    Function<Condition, Filter> where =
        condition -> new Filter.Predicate(field, negated ? condition.negate() : condition);
    String name = predicate.name();
    if (name.equals("IS_NULL") || name.equals("IS_NOT_NULL")) {
      return where.apply(new Condition.IsNull(name.equals("IS_NOT_NULL")));
    }
    List<Object> values = new ArrayList<>();
    boolean hasNull = false;
    Expression[] operands = predicate.children();
    for (int i = 1; i < operands.length; i++) {
      if (!(operands[i] instanceof Literal<?> literal) || !isComparable(field.type(), literal)) {
        return null;
      } else if (literal.value() == null) {
        hasNull = true;
      } else {
        values.add(SparkValues.fromSpark(field.type(), literal.value()));
      }
    }
    if (name.equals("<=>")) {
      return hasNull
          ? where.apply(Condition.isNull())
          : nullSafe(where.apply(Condition.notNull()), where.apply(Condition.in(values)), negated);
    } else if (name.equals("IN")) {
      // Spark's options differ on NULL IN (), so that is left to Spark.
      return operands.length == 1 && negated
          ? null
          : hasNull && negated ? Filter.noRows() : where.apply(Condition.in(values));
    }
    Function<Object, Condition> comparison = comparison(name);
    return comparison == null
        ? null
        : hasNull ? Filter.noRows() : where.apply(comparison.apply(values.get(0)));
  }

  private static Filter nullSafe(Filter notNull, Filter equal, boolean negated) {
    return negated ? Filter.or(notNull, equal) : equal;
  }

  private static @Nullable Function<Object, Condition> comparison(String operator) {
    return switch (operator) {
      case "=" -> Condition::equalTo;
      case "<>" -> value -> Condition.equalTo(value).negate();
      case "<" -> Compare::lessThan;
      case "<=" -> Compare::atMost;
      case ">" -> Compare::greaterThan;
      case ">=" -> Compare::atLeast;
      case "STARTS_WITH" -> prefix -> new Condition.StartsWith((Bytes) prefix, false);
      default -> null;
    };
  }

  /** A collated string has another type, and a UUID's bounds have no agreed order. */
  private static boolean isComparable(Type type, Literal<?> literal) {
    return type.isOrdered()
        && type != Type.Simple.UUID
        && SparkTypes.toSpark(type).equals(literal.dataType());
  }
}
