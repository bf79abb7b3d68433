package io.serac.spark.function;

import io.serac.core.transform.Truncate;
import io.serac.core.type.Bytes;
import io.serac.core.type.Type;
import java.math.BigDecimal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** {@code truncate(width, value)}. */
public record TruncateFunction(DataType source) implements TransformFunction<Object> {
  public static byte invoke(int width, byte value) {
    return (byte) invoke(width, (int) value);
  }

  public static short invoke(int width, short value) {
    return (short) invoke(width, (int) value);
  }

  public static int invoke(int width, int value) {
    return (Integer) new Truncate(width).apply(Type.Simple.INT, value);
  }

  public static long invoke(int width, long value) {
    return (Long) new Truncate(width).apply(Type.Simple.LONG, value);
  }

  public static @Nullable UTF8String invoke(int width, @Nullable UTF8String value) {
    return value == null
        ? null
        : UTF8String.fromBytes(cut(width, Type.Simple.STRING, value.getBytes()));
  }

  public static byte @Nullable [] invoke(int width, byte @Nullable [] value) {
    return value == null ? null : cut(width, Type.Simple.BINARY, value);
  }

  public static @Nullable Decimal invoke(int width, @Nullable Decimal value) {
    if (value == null) {
      return null;
    }
    Type type = new Type.Decimal(DecimalType.MAX_PRECISION(), value.scale());
    return Decimal.apply((BigDecimal) new Truncate(width).apply(type, value.toJavaBigDecimal()));
  }

  private static byte[] cut(int width, Type type, byte[] value) {
    return ((Bytes) new Truncate(width).apply(type, Bytes.wrap(value))).array();
  }

  @Override
  public String name() {
    return "truncate";
  }

  @Override
  public DataType[] inputTypes() {
    return new DataType[] {DataTypes.IntegerType, source};
  }

  @Override
  public DataType resultType() {
    return source;
  }
}
