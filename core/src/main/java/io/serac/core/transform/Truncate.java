package io.serac.core.transform;

import io.serac.core.error.ErrorCode;
import io.serac.core.type.Bytes;
import io.serac.core.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * Rounds a number down to a multiple of the width, or cuts text or bytes to it. The few integers
 * whose multiple lies below their type's range wrap around to a large positive value, as they do in
 * every other writer.
 */
public record Truncate(int width) implements Transform {
  public Truncate {
    if (width < 1) {
      throw ErrorCode.INVALID_PARTITIONING.error(
          "truncate needs a width of at least 1, not %d.", width);
    }
  }

  @Override
  public boolean accepts(Type source) {
    return switch (source.kind()) {
      case INT, LONG, DECIMAL, STRING, BINARY -> true;
      default -> false;
    };
  }

  @Override
  public Type resultType(Type source) {
    return source;
  }

  @Override
  public Object apply(Type source, Object value) {
    if (value instanceof Integer number) {
      return number - Math.floorMod(number, width);
    } else if (value instanceof Long number) {
      return number - Math.floorMod(number, width);
    } else if (value instanceof BigDecimal number) {
      BigInteger unscaled = number.unscaledValue();
      BigInteger remainder = unscaled.mod(BigInteger.valueOf(width));
      return new BigDecimal(unscaled.subtract(remainder), number.scale());
    }
    Bytes bytes = (Bytes) value;
    return source == Type.Simple.STRING ? bytes.firstCodePoints(width) : bytes.firstBytes(width);
  }

  @Override
  public <R> R fold(Cases<R> cases) {
    return cases.truncate(this);
  }

  @Override
  public String fieldName(String column) {
    return column + "_trunc";
  }

  @Override
  public String toString() {
    return "truncate[" + width + "]";
  }
}
