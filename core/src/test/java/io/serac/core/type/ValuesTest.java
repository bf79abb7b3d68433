package io.serac.core.type;

import static io.serac.core.toy.Refusals.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.error.ErrorCode;
import io.serac.core.toy.EdgyValues;
import io.serac.core.type.Type.Simple;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ValuesTest {
  static List<Type> types() {
    return EdgyValues.TYPES;
  }

  @ParameterizedTest
  @MethodSource("types")
  void decodesWhatItEncodes(Type type) {
    EdgyValues random = new EdgyValues(1);
    for (int i = 0; i < 200; i++) {
      Object value = random.of(type);
      assertThat(Values.decode(type, Values.encode(value))).isEqualTo(value);
    }
  }

  @Test
  void encodesAsTheSpecSays() {
    assertThat(hex(true)).isEqualTo("01");
    assertThat(hex(34)).isEqualTo("22000000");
    assertThat(hex(-2L)).isEqualTo("feffffffffffffff");
    assertThat(hex(-0.0f)).isEqualTo("00000080");
    assertThat(hex(1.0)).isEqualTo("000000000000f03f");
    assertThat(hex(new BigDecimal("1.28"))).isEqualTo("0080");
    assertThat(hex(new BigDecimal("-1.28"))).isEqualTo("80");
    UUID uuid = UUID.fromString("f79c3e09-677c-4bbd-a479-3f349cb785e7");
    assertThat(hex(Values.fromUuid(uuid))).isEqualTo("f79c3e09677c4bbda4793f349cb785e7");
    assertThat(Values.toUuid(Values.fromUuid(uuid))).isEqualTo(uuid);
  }

  @Test
  void readsBoundsFromBeforeAPromotion() {
    assertThat(Values.decode(Simple.LONG, Values.encode(-7))).isEqualTo(-7L);
    assertThat(Values.decode(Simple.DOUBLE, Values.encode(0.1f))).isEqualTo((double) 0.1f);
    assertThat(Values.decode(Simple.TIMESTAMP, Values.encode(-1))).isEqualTo(-86_400_000_000L);
    assertThat(Values.decode(Simple.TIMESTAMP_NS, Values.encode(1))).isEqualTo(86_400_000_000_000L);
  }

  @Test
  void bytesOfTheWrongLengthAreNoBound() {
    assertThat(Values.decode(Simple.INT, Values.encode(7L))).isNull();
    assertThat(Values.decode(Simple.TIMESTAMPTZ, Values.encode(7))).isNull();
    assertThat(Values.decode(Simple.LONG, Bytes.utf8("abc"))).isNull();
    assertThat(Values.decode(new Type.Decimal(9, 2), Bytes.utf8(""))).isNull();
  }

  @Test
  void refusesADateThatItsPromotedTypeCannotHold() {
    assertFails(ErrorCode.INVALID_VALUE, () -> Values.promote(200_000, Simple.TIMESTAMP_NS));
  }

  @Test
  void ordersAsSparkDoes() {
    assertThat(Values.compare(-0.0, 0.0)).isZero();
    assertThat(Values.compareAsBounds(-0.0, 0.0)).isNegative();
    assertThat(Values.compare(Float.NaN, Float.NaN)).isZero();
    assertThat(Values.compare(Double.NaN, Double.POSITIVE_INFINITY)).isPositive();
    assertThat(Values.compare(Bytes.utf8("\uFFFF"), Bytes.utf8("😀"))).isNegative();
  }

  private static String hex(Object value) {
    return HexFormat.of().formatHex(Values.encode(value).array());
  }
}
