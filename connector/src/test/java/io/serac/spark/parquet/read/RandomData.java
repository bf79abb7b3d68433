package io.serac.spark.parquet.read;

import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Random nested schemas, and values for them that run, repeat, rise and hit the edges. */
final class RandomData {
  private static final List<Type> LEAVES =
      List.of(
          Type.Simple.BOOLEAN,
          Type.Simple.INT,
          Type.Simple.LONG,
          Type.Simple.FLOAT,
          Type.Simple.DOUBLE,
          Type.Simple.DATE,
          Type.Simple.TIMESTAMP,
          Type.Simple.TIMESTAMPTZ,
          Type.Simple.STRING,
          Type.Simple.STRING,
          Type.Simple.BINARY,
          Type.Simple.UUID,
          new Type.Fixed(3),
          new Type.Decimal(7, 2),
          new Type.Decimal(12, 2),
          new Type.Decimal(17, 0),
          new Type.Decimal(30, 5));
  private static final double[] EDGES = {
    Double.NaN, 0.0, -0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY
  };

  private final Random random;
  private final Map<Integer, Habit> habits = new HashMap<>();
  private int nextId = 1;

  /** How one field's values go. Those of a rising field lie near their row's number. */
  private record Habit(double nullShare, boolean nullsInRuns, long spread, boolean rising) {}

  RandomData(Random random) {
    this.random = random;
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  Type.Struct struct(int depth) {
    return new Type.Struct(
        IntStream.rangeClosed(0, random.nextInt(depth == 0 ? 7 : 3))
            .mapToObj(i -> field("f" + i, type(depth + 1), random.nextInt(3) == 0))
            .toList());
  }

  private Type type(int depth) {
    return switch (depth > 3 ? -1 : random.nextInt(8)) {
      case 0 -> struct(depth);
      case 1 -> new Type.ListOf(field("element", type(depth + 1), random.nextBoolean()));
      case 2 ->
          new Type.MapOf(
              field("key", oneOf(List.of(Type.Simple.INT, Type.Simple.STRING)), true),
              field("value", type(depth + 1), random.nextBoolean()));
      default -> oneOf(LEAVES);
    };
  }

  private Field field(String name, Type type, boolean required) {
    double nullShare = required ? 0 : oneOf(List.of(0.0, 0.0, 0.02, 0.3, 0.3, 0.9, 1.0));
    long spread = oneOf(List.of(1L, 4L, 100L, 5000L, Long.MAX_VALUE));
    habits.put(nextId, new Habit(nullShare, random.nextBoolean(), spread, random.nextInt(3) == 0));
    return new Field(nextId++, name, type, required);
  }

  Map<Integer, Object> row(Type struct, int row) {
    Map<Integer, Object> byId = new HashMap<>();
    struct.fields().forEach(field -> byId.put(field.id(), value(field, row)));
    return byId;
  }

  Object value(Field field, int row) {
    Habit habit = habits.get(field.id());
    double chance = habit.nullsInRuns() ? (row / 70 * 0.618 + field.id()) % 1 : random.nextDouble();
    if (chance < habit.nullShare()) {
      return null;
    }
    List<Field> inner = field.type().fields();
    int size = habit.rising() ? 2 : random.nextInt(random.nextInt(100) == 0 ? 20 : 4);
    return switch (field.type().kind()) {
      case STRUCT -> row(field.type(), row);
      case LIST -> Stream.generate(() -> value(inner.get(0), row)).limit(size).toList();
      case MAP -> {
        Map<Object, Object> map = new LinkedHashMap<>();
        IntStream.range(0, size)
            .forEach(i -> map.put(value(inner.get(0), row), value(inner.get(1), row)));
        yield map;
      }
      default -> leafValue(field, row);
    };
  }

  Object leafValue(Field field, int row) {
    Habit habit = habits.get(field.id());
    long number =
        habit.rising()
            ? row - 100 + random.nextInt(3)
            : random.nextLong(-habit.spread(), habit.spread());
    double real = random.nextInt(300) == 0 ? EDGES[random.nextInt(EDGES.length)] : number / 4.0;
    Type type = field.type();
    return switch (type.kind()) {
      case BOOLEAN -> number >= 0;
      case INT -> (int) number;
      case DATE -> (int) (number % 50_000);
      case LONG -> number;
      case TIMESTAMP, TIMESTAMPTZ -> number % 1_000_000_000_000_000L;
      case FLOAT -> (float) real;
      case DOUBLE -> real;
      case DECIMAL -> {
        Type.Decimal decimal = (Type.Decimal) type;
        BigInteger digits = BigInteger.valueOf(number).pow(decimal.precision() > 18 ? 3 : 1);
        yield new BigDecimal(
            digits.remainder(BigInteger.TEN.pow(decimal.precision())), decimal.scale());
      }
      case STRING -> Bytes.utf8(number == 0 ? "" : (number % 3 == 0 ? "é" : "e") + number);
      case BINARY -> Bytes.wrap(BigInteger.valueOf(number).toByteArray());
      case UUID -> Values.fromUuid(new UUID(number, ~number));
      default ->
          Bytes.wrap(new byte[] {(byte) (number >> 16), (byte) (number >> 8), (byte) number});
    };
  }
}
