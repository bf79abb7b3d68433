package io.serac.spark.vector;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.serac.core.type.Bytes;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.UUID;

/**
 * Every value of a column is one {@code long}, its slot, so that one loop serves all types:
 *
 * <ul>
 *   <li>integers, dates, timestamps and booleans are their number, floats and doubles their bits;
 *   <li>decimals of up to 18 digits are their unscaled value;
 *   <li>strings, binaries, UUIDs (as text) and wider decimals (unscaled, big-endian) are a span of
 *       a {@link ByteHeap};
 *   <li>lists and maps are a span of their children's rows.
 * </ul>
 */
public final class Slots {
  public static final int MAX_COMPACT_DIGITS = 18;

  private Slots() {}

  public static long span(int offset, int length) {
    return (long) offset << 32 | length;
  }

  public static int offset(long span) {
    return (int) (span >>> 32);
  }

  public static int length(long span) {
    return (int) span;
  }

  public static boolean isWideDecimal(Type type) {
    return type instanceof Type.Decimal decimal && decimal.precision() > MAX_COMPACT_DIGITS;
  }

  /** The slot of a value, in {@link Values}' form, of a type that is not nested. */
  public static long of(Type type, Object value, ByteHeap heap) {
    if (value instanceof Bytes bytes) {
      boolean isUuid = type.kind() == Type.Kind.UUID;
      return heap.add(isUuid ? Values.toUuid(bytes).toString().getBytes(US_ASCII) : bytes.array());
    } else if (value instanceof BigDecimal decimal) {
      BigInteger unscaled = decimal.unscaledValue();
      return isWideDecimal(type) ? heap.add(unscaled.toByteArray()) : unscaled.longValueExact();
    } else if (value instanceof Boolean flag) {
      return flag ? 1 : 0;
    } else if (value instanceof Float number) {
      return Float.floatToRawIntBits(number);
    } else if (value instanceof Double number) {
      return Double.doubleToRawLongBits(number);
    }
    return ((Number) value).longValue();
  }

  /** The reverse of {@link #of}. */
  public static Object toValue(Type type, long slot, byte[] heap) {
    return switch (type.kind()) {
      case BOOLEAN -> slot != 0;
      case INT, DATE -> (int) slot;
      case FLOAT -> Float.intBitsToFloat((int) slot);
      case DOUBLE -> Double.longBitsToDouble(slot);
      case DECIMAL -> {
        int scale = ((Type.Decimal) type).scale();
        yield isWideDecimal(type)
            ? new BigDecimal(unscaled(slot, heap), scale)
            : BigDecimal.valueOf(slot, scale);
      }
      case STRING, FIXED, BINARY -> Bytes.copyOf(heap, offset(slot), length(slot));
      case UUID ->
          Values.fromUuid(UUID.fromString(new String(heap, offset(slot), length(slot), US_ASCII)));
      default -> slot;
    };
  }

  /** The digits of a wide decimal. */
  public static BigInteger unscaled(long slot, byte[] heap) {
    return new BigInteger(heap, offset(slot), length(slot));
  }
}
