package io.serac.core.filter;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.serac.core.filter.Condition.Compare;
import io.serac.core.toy.EdgyValues;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type.Simple;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FilterTest {
  private static final Field A = Field.optional(1, "a", Simple.INT);
  private static final Field B = Field.optional(2, "b", Simple.INT);

  @Test
  void meansWhatSqlMeansOnASingleRow() {
    EdgyValues random = new EdgyValues(1);
    for (int i = 0; i < 20_000; i++) {
      List<Field> columns =
          List.of(
              A.withType(random.any(EdgyValues.TYPES)), B.withType(random.any(EdgyValues.TYPES)));
      List<Object> values = columns.stream().map(field -> random.of(field.type())).toList();
      List<Object> row = values.stream().map(value -> random.below(6) == 0 ? null : value).toList();
      IntFunction<Object> literals =
          column ->
              random.below(3) == 0 ? values.get(column) : random.of(columns.get(column).type());
      RandomFilter made = RandomFilter.of(random, columns, literals, 3);
      Match expected = made.passes().test(row) ? Match.ALL : Match.NONE;
      Match tested =
          made.filter()
              .match(
                  each ->
                      each.condition().test(row.get(each.fieldId() - 1)) ? Match.ALL : Match.NONE);
      Match ranged =
          made.filter()
              .match(each -> each.condition().match(ValueRange.only(row.get(each.fieldId() - 1))));
      assertThat(List.of(tested, ranged)).as("%s on %s", made.filter(), row).containsOnly(expected);
    }
  }

  @Test
  void aNullOrNaNKeepsARangeFromPassingWhole() {
    Condition small = Compare.lessThan(10.0);
    assertThat(small.match(new ValueRange(1.0, 2.0, true, false, false))).isEqualTo(Match.ALL);
    assertThat(small.match(new ValueRange(1.0, 2.0, true, true, false))).isEqualTo(Match.MAYBE);
    assertThat(small.match(new ValueRange(1.0, 2.0, true, false, true))).isEqualTo(Match.MAYBE);
    assertThat(small.negate().match(new ValueRange(1.0, 2.0, true, true, false)))
        .isEqualTo(Match.NONE);
  }

  @Test
  void aNaNAmongTheBoundsVoidsBoth() {
    assertThat(Compare.lessThan(0.0).match(new ValueRange(5.0, Double.NaN, true, false, false)))
        .isEqualTo(Match.MAYBE);
  }

  @Test
  void tenThousandEqualitiesBecomeOneList() {
    List<Integer> values = IntStream.range(0, 10_000).boxed().toList();
    assertThat(Filter.or(Lists.transform(values, value -> equal(A, value))))
        .isEqualTo(new Filter.Predicate(A, Condition.in(values)));
  }

  @Test
  void theResidualKeepsOnlyWhatIsUndecided() {
    Filter filter = Filter.or(Filter.and(equal(A, 1), equal(B, 2)), equal(A, 3));
    Function<Integer, Filter> whereAIs =
        value ->
            filter.residual(
                each ->
                    each.condition()
                        .match(
                            each.fieldId() == A.id()
                                ? ValueRange.only(value)
                                : ValueRange.unknown(B.type())));
    assertThat(whereAIs.apply(1)).isEqualTo(equal(B, 2));
    assertThat(whereAIs.apply(2)).isEqualTo(Filter.noRows());
    assertThat(whereAIs.apply(3)).isEqualTo(Filter.allRows());
  }

  @Test
  void textCutsLongListsShort() {
    Filter many =
        new Filter.Predicate(B, Condition.in(IntStream.range(0, 100_000).boxed().toList()));
    assertThat(FilterText.of(Filter.and(equal(A, 1), many), Schema.of(A, B)))
        .isEqualTo("(a = 1 AND b IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, ... 100000 in all))");
  }

  private static Filter equal(Field field, int value) {
    return new Filter.Predicate(field, Condition.equalTo(value));
  }
}
