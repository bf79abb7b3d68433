package io.serac.core.filter;

import com.google.common.collect.Lists;
import io.serac.core.filter.Condition.Compare;
import io.serac.core.filter.Condition.StartsWith;
import io.serac.core.toy.EdgyValues;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Type.Simple;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A filter, and what it means, stated without the code under test. */
public record RandomFilter(Filter filter, Predicate<List<@Nullable Object>> passes) {
  /** A filter on rows of these columns, whose literals come from {@code literals}. */
  public static RandomFilter of(
      EdgyValues random, List<Field> columns, IntFunction<Object> literals, int depth) {
    if (depth == 0 || random.below(2) == 0) {
      int column = random.below(columns.size());
      return onColumn(random, columns.get(column), column, () -> literals.apply(column));
    }
    RandomFilter left = of(random, columns, literals, depth - 1);
    RandomFilter right = of(random, columns, literals, depth - 1);
    return random.below(2) == 0
        ? new RandomFilter(Filter.and(left.filter, right.filter), left.passes.and(right.passes))
        : new RandomFilter(Filter.or(left.filter, right.filter), left.passes.or(right.passes));
  }

  private record Meaning(Condition condition, Predicate<Object> passesValue) {}

  private static RandomFilter onColumn(
      EdgyValues random, Field field, int column, Supplier<Object> literals) {
    Object limit = literals.get();
    List<Object> list = Stream.generate(literals).limit(random.below(4)).toList();
    List<Meaning> meanings =
        Lists.newArrayList(
            new Meaning(Condition.isNull(), value -> false),
            new Meaning(Compare.lessThan(limit), value -> order(value, limit) < 0),
            new Meaning(Compare.atMost(limit), value -> order(value, limit) <= 0),
            new Meaning(Compare.greaterThan(limit), value -> order(value, limit) > 0),
            new Meaning(Compare.atLeast(limit), value -> order(value, limit) >= 0),
            new Meaning(Condition.equalTo(limit), value -> order(value, limit) == 0),
            new Meaning(
                Condition.in(list),
                value -> list.stream().anyMatch(each -> order(value, each) == 0)));
    if (field.type() == Simple.STRING) {
      Bytes prefix = ((Bytes) limit).firstCodePoints(random.below(4));
      Meaning starts =
          new Meaning(new StartsWith(prefix, false), value -> hex(value).startsWith(hex(prefix)));
      meanings.addAll(List.of(starts, starts, starts));
    }
    Meaning meaning = random.any(meanings);
    boolean negated = random.below(3) == 0;
    boolean passesNull = !negated && meaning.condition.equals(Condition.isNull());
    return new RandomFilter(
        new Filter.Predicate(field, negated ? meaning.condition.negate() : meaning.condition),
        row ->
            row.get(column) == null
                ? passesNull
                : meaning.passesValue.test(row.get(column)) != negated);
  }

  private static int order(Object left, Object right) {
    if (left instanceof Double || left instanceof Float) {
      // Adding zero turns -0.0 into 0.0.
      return Double.compare(
          ((Number) left).doubleValue() + 0.0, ((Number) right).doubleValue() + 0.0);
    } else if (left instanceof Number) {
      return new BigDecimal(left.toString()).compareTo(new BigDecimal(right.toString()));
    }
    return left instanceof Bytes
        ? hex(left).compareTo(hex(right))
        : Boolean.compare((Boolean) left, (Boolean) right);
  }

  private static String hex(Object bytes) {
    return HexFormat.of().formatHex(((Bytes) bytes).array());
  }
}
