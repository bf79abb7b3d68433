package io.serac.spark.vector;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import io.serac.spark.convert.SparkTypes;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ConstantsTest {
  @Test
  void everyRowHoldsTheValue() {
    Type.Struct item =
        Type.Struct.of(
            Field.optional(4, "id", Type.Simple.UUID),
            Field.optional(5, "price", new Type.Decimal(30, 2)));
    Type.Struct type =
        Type.Struct.of(
            Field.optional(1, "items", new Type.ListOf(3, item, false)),
            Field.optional(
                2, "rates", new Type.MapOf(6, Type.Simple.STRING, 7, Type.Simple.FLOAT, true)),
            Field.optional(8, "flag", Type.Simple.BOOLEAN).withDefaults(true, null));
    List<Object> items =
        Arrays.asList(
            null, Map.of(4, Values.fromUuid(new UUID(1, -2)), 5, new BigDecimal("-1.50")));
    Map<Bytes, Float> rates = Map.of(Bytes.utf8("é"), 1.5f, Bytes.utf8(""), -2f);

    ColumnVector vector = Constants.vector(type, Map.of(1, items, 2, rates));

    assertThat(vector.dataType()).isEqualTo(SparkTypes.toSpark(type));
    assertThat(SparkRows.toValues(type, vector.getStruct(100_000)))
        .isEqualTo(Map.of(1, items, 2, rates, 8, true));
  }

  @ParameterizedTest
  @EnumSource(Type.Simple.class)
  void anyTypeCanBeNull(Type type) {
    assertThat(Constants.vector(type, null).isNullAt(100_000)).isTrue();
  }
}
