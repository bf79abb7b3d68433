package io.serac.spark.convert;

import io.serac.core.error.ErrorCode;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Converts single values between {@link Values}' forms and those inside Spark's rows. */
public final class SparkValues {
  private SparkValues() {}

  public static @Nullable Object toSpark(Type type, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    return switch (type.kind()) {
      case BOOLEAN, INT, LONG, FLOAT, DOUBLE, DATE, TIMESTAMP, TIMESTAMPTZ -> value;
      case DECIMAL -> {
        Type.Decimal decimal = (Type.Decimal) type;
        yield Decimal.apply((BigDecimal) value, decimal.precision(), decimal.scale());
      }
      case STRING -> UTF8String.fromBytes(((Bytes) value).array());
      case UUID -> UTF8String.fromString(Values.toUuid((Bytes) value).toString());
      case FIXED, BINARY -> ((Bytes) value).array();
      case UNKNOWN, VARIANT, TIME, TIMESTAMP_NS, TIMESTAMPTZ_NS, GEOMETRY, GEOGRAPHY -> null;
      case STRUCT -> toRow((Type.Struct) type, (Map<?, ?>) value);
      case LIST -> toArray(type.fields().get(0), (List<?>) value);
      case MAP ->
          new ArrayBasedMapData(
              toArray(type.fields().get(0), ((Map<?, ?>) value).keySet()),
              toArray(type.fields().get(1), ((Map<?, ?>) value).values()));
    };
  }

  private static InternalRow toRow(Type.Struct struct, Map<?, ?> byId) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Field field : struct.fields()) {
      Object value = byId.containsKey(field.id()) ? byId.get(field.id()) : field.initialDefault();
      values.add(toSpark(field.type(), value));
    }
    return new GenericInternalRow(values.toArray());
  }

  private static GenericArrayData toArray(Field element, Collection<?> values) {
    return new GenericArrayData(
        values.stream().map(each -> toSpark(element.type(), each)).toArray());
  }

  /** Converts a value of an ordered type. The result shares no memory with Spark's row. */
  public static Object fromSpark(Type type, Object value) {
    if (value instanceof UTF8String text) {
      return type.kind() == Type.Kind.UUID ? parseUuid(text) : Bytes.wrap(text.copy().getBytes());
    } else if (value instanceof byte[] bytes) {
      return Bytes.wrap(bytes.clone());
    } else if (value instanceof Decimal decimal) {
      return decimal.toJavaBigDecimal().setScale(((Type.Decimal) type).scale());
    } else if (value instanceof Byte || value instanceof Short) {
      return ((Number) value).intValue();
    }
    return value;
  }

  public static Bytes parseUuid(UTF8String text) {
    try {
      return Values.fromUuid(UUID.fromString(text.toString()));
    } catch (IllegalArgumentException e) {
      throw ErrorCode.INVALID_VALUE.error(e, "'%s' is not a UUID.", text);
    }
  }
}
