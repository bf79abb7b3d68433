package io.serac.core.transform;

import static io.serac.core.toy.Refusals.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.serac.core.error.ErrorCode;
import io.serac.core.type.Bytes;
import io.serac.core.type.Type;
import io.serac.core.type.Type.Simple;
import io.serac.core.type.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TransformTest {
  private static final long INSTANT = Instant.parse("2017-11-16T22:31:08Z").toEpochMilli() * 1000;
  private static final Bytes FOUR_BYTES = Bytes.wrap(new byte[] {0, 1, 2, 3});

  static Stream<Arguments> hashesOfTheSpec() {
    return Stream.of(
        arguments(Simple.INT, 34, 2017239379),
        arguments(Simple.LONG, 34L, 2017239379),
        arguments(new Type.Decimal(9, 2), new BigDecimal("14.20"), -500754589),
        arguments(Simple.DATE, (int) LocalDate.parse("2017-11-16").toEpochDay(), -653330422),
        arguments(Simple.TIME, LocalTime.parse("22:31:08").toNanoOfDay() / 1000, -662762989),
        arguments(Simple.TIMESTAMP, INSTANT, -2047944441),
        arguments(Simple.TIMESTAMP, INSTANT + 1, -1207196810),
        arguments(Simple.TIMESTAMPTZ, INSTANT, -2047944441),
        arguments(Simple.TIMESTAMPTZ, INSTANT + 1, -1207196810),
        arguments(Simple.TIMESTAMP_NS, INSTANT * 1000, -2047944441),
        arguments(Simple.TIMESTAMP_NS, INSTANT * 1000 + 1001, -1207196810),
        arguments(Simple.TIMESTAMPTZ_NS, INSTANT * 1000, -2047944441),
        arguments(Simple.TIMESTAMPTZ_NS, INSTANT * 1000 + 1001, -1207196810),
        arguments(Simple.STRING, Bytes.utf8("iceberg"), 1210000089),
        arguments(
            Simple.UUID,
            Values.fromUuid(UUID.fromString("f79c3e09-677c-4bbd-a479-3f349cb785e7")),
            1488055340),
        arguments(new Type.Fixed(4), FOUR_BYTES, -188683207),
        arguments(Simple.BINARY, FOUR_BYTES, -188683207));
  }

  @ParameterizedTest
  @MethodSource("hashesOfTheSpec")
  void hashesAsTheSpecSays(Type type, Object value, int hash) {
    assertThat(Bucket.hash(type, value)).isEqualTo(hash);
    assertThat(new Bucket(1000).apply(type, value)).isEqualTo((hash & Integer.MAX_VALUE) % 1000);
  }

  @Test
  void truncatesAsTheSpecSays() {
    assertThat(new Truncate(10).apply(Simple.INT, 1)).isEqualTo(0);
    assertThat(new Truncate(10).apply(Simple.INT, -1)).isEqualTo(-10);
    assertThat(new Truncate(10).apply(Simple.LONG, 1L)).isEqualTo(0L);
    assertThat(new Truncate(10).apply(Simple.LONG, -1L)).isEqualTo(-10L);
    assertThat(new Truncate(50).apply(new Type.Decimal(9, 2), new BigDecimal("10.65")))
        .isEqualTo(new BigDecimal("10.50"));
    assertThat(new Truncate(3).apply(Simple.STRING, Bytes.utf8("iceberg")))
        .isEqualTo(Bytes.utf8("ice"));
    assertThat(new Truncate(3).apply(Simple.BINARY, Bytes.wrap(new byte[] {1, 2, 3, 4, 5})))
        .isEqualTo(Bytes.wrap(new byte[] {1, 2, 3}));
  }

  @ParameterizedTest
  @CsvSource({"YEAR, 1969", "MONTH, 1969-12", "DAY, 1969-12-31", "HOUR, 1969-12-31-23"})
  void roundsDownBefore1970(Temporal unit, String text) {
    assertThat(unit.apply(Simple.TIMESTAMP, -1L)).isEqualTo(-1);
    assertThat(unit.apply(Simple.TIMESTAMPTZ_NS, -1L)).isEqualTo(-1);
    assertThat(unit.describe(-1)).isEqualTo(text);
  }

  @Test
  void hoursBeyondAnIntKeepTheirOrder() {
    assertThat(Temporal.HOUR.ofMicros(Long.MAX_VALUE)).isEqualTo(Integer.MAX_VALUE);
    assertThat(Temporal.HOUR.ofMicros(Long.MIN_VALUE)).isEqualTo(Integer.MIN_VALUE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "identity",
        "void",
        "year",
        "month",
        "day",
        "hour",
        "bucket[2147483647]",
        "truncate[1]"
      })
  void readsWhatItPrints(String text) {
    assertThat(Transform.parse(text)).isNotInstanceOf(Transform.Unknown.class).hasToString(text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"zOrder", "bucket[0]", "bucket[2147483648]", "truncate[-1]", ""})
  void keepsButCannotApplyAnyOtherSpelling(String text) {
    Transform transform = Transform.parse(text);
    assertThat(transform).hasToString(text);
    assertFails(ErrorCode.UNKNOWN_TRANSFORM, () -> transform.apply(Simple.INT, 1));
  }

  @Test
  void refusesASizeBelowOne() {
    assertFails(ErrorCode.INVALID_PARTITIONING, () -> new Bucket(0));
    assertFails(ErrorCode.INVALID_PARTITIONING, () -> new Truncate(0));
  }
}
