package io.serac.core.toy;

import io.serac.core.type.Bytes;
import io.serac.core.type.Type;
import io.serac.core.type.Type.Simple;
import io.serac.core.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Random values that often meet each other, and the edges of their types. */
public final class EdgyValues {
  /** Every type that has an order. */
  public static final List<Type> TYPES =
      Stream.<Type>concat(
              Stream.of(Simple.values()).filter(Type::isOrdered),
              Stream.of(new Type.Decimal(9, 2), new Type.Decimal(38, 10), new Type.Fixed(3)))
          .toList();

  private static final List<Integer> CODE_POINTS =
      List.of(0, (int) 'a', (int) 'a', (int) 'b', 0xE9, 0xD7FF, 0xE000, 0xFFFF, 0x1F600, 0x10FFFF);
  private static final List<Double> ODD_DOUBLES =
      List.of(
          Double.NaN,
          -0.0,
          0.0,
          0.1,
          Double.MIN_VALUE,
          Double.MAX_VALUE,
          Double.NEGATIVE_INFINITY,
          Double.POSITIVE_INFINITY);

  private final RandomGenerator random;

  public EdgyValues(long seed) {
    random = new SplittableRandom(seed);
  }

  public <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  public int below(int bound) {
    return random.nextInt(bound);
  }

  public Object of(Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> random.nextBoolean();
      case INT -> (int) near(0L, Integer.MIN_VALUE, Integer.MAX_VALUE, random.nextInt());
      case LONG ->
          near(0L, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, random.nextLong());
      case FLOAT -> (float) fraction();
      case DOUBLE -> fraction();
      case DECIMAL -> decimal((Type.Decimal) type);
      case DATE -> (int) day();
      case TIME -> Math.floorMod(near(0, random.nextLong()), Values.MICROS_PER_DAY);
      case TIMESTAMP, TIMESTAMPTZ -> instant(1);
      case TIMESTAMP_NS, TIMESTAMPTZ_NS -> instant(1000);
      case STRING -> text();
      case UUID -> bytes(16);
      case FIXED -> bytes(((Type.Fixed) type).length());
      case BINARY -> bytes(below(5));
      default -> throw new IllegalArgumentException(type + " has no order");
    };
  }

  /** Overflow is welcome: just below the lowest value lies the highest. */
  private long near(long... points) {
    return points[below(points.length)] + random.nextInt(-12, 13);
  }

  private double fraction() {
    return random.nextBoolean() ? any(ODD_DOUBLES) : near(0) / 4.0;
  }

  private BigDecimal decimal(Type.Decimal type) {
    BigInteger largest = BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE);
    BigInteger small = BigInteger.valueOf(near(0, 128, -128));
    return new BigDecimal(any(List.of(small, small, largest, largest.negate())), type.scale());
  }

  /** Within the range of nanosecond timestamps, to which a date may be promoted. */
  private long day() {
    return any(List.of(0, 31, -31, 365, -365, random.nextInt(-100_000, 100_000))) + below(3) - 1;
  }

  private long instant(long unitsPerMicro) {
    long hour = (day() * 24 + below(3) - 1) * (Values.MICROS_PER_DAY / 24) * unitsPerMicro;
    return any(List.of(hour, hour - 1, hour + 1, hour + random.nextInt(), near(Long.MIN_VALUE)));
  }

  private Bytes text() {
    StringBuilder text = new StringBuilder();
    IntStream.range(0, below(5)).forEach(i -> text.appendCodePoint(any(CODE_POINTS)));
    return Bytes.utf8(text.toString());
  }

  private Bytes bytes(int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = any(List.of(0, 0x7F, 0x80, 0xFF)).byteValue();
    }
    return Bytes.wrap(bytes);
  }
}
