package io.serac.spark.parquet.write;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Values of up to 64 bits. Floating-point numbers are held as their raw bits. */
final class NumberBuffer extends ValueBuffer {
  private final Leaf leaf;
  private final int bits;
  private long[] values = {};

  NumberBuffer(Leaf leaf) {
    this.leaf = leaf;
    this.bits =
        switch (leaf.physical()) {
          case BOOLEAN -> 1;
          case INT32, FLOAT -> Integer.SIZE;
          default -> Long.SIZE;
        };
  }

  void add(long value) {
    if (count == values.length) {
      values = Arrays.copyOf(values, Math.max(8, 2 * count));
    }
    values[count++] = value;
  }

  @Override
  long plainSize() {
    return ((long) count * bits + 7) / Byte.SIZE;
  }

  @Override
  long memory() {
    return (long) count * Long.BYTES;
  }

  @Override
  void writePlain(ByteSink out) {
    byte[] bytes = out.reserve(plainSize());
    int start = out.size();
    int size = (int) plainSize();
    if (bits == Long.SIZE) {
      ByteBuffer.wrap(bytes, start, size)
          .order(ByteOrder.LITTLE_ENDIAN)
          .asLongBuffer()
          .put(values, 0, count);
    } else if (bits == Integer.SIZE) {
      for (int i = 0; i < count; i++) {
        ByteSink.putInt(bytes, start + i * Integer.BYTES, (int) values[i]);
      }
    } else {
      Arrays.fill(bytes, start, start + size, (byte) 0);
      for (int i = 0; i < count; i++) {
        bytes[start + (i >> 3)] |= (byte) (values[i] << (i & 7));
      }
    }
    out.advance(size);
  }

  @Override
  Extremes extremes() {
    if (count == 0) {
      return Extremes.NONE;
    }
    if (leaf.type().isFloatingPoint()) {
      return floatingExtremes();
    }
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      min = Math.min(min, values[i]);
      max = Math.max(max, values[i]);
    }
    return switch (bits) {
      case 1 -> new Extremes(min != 0, max != 0, 0);
      case Integer.SIZE -> new Extremes((int) min, (int) max, 0);
      default -> new Extremes(min, max, 0);
    };
  }

  private Extremes floatingExtremes() {
    boolean wide = bits == Long.SIZE;
    double min = Double.POSITIVE_INFINITY;
    double max = Double.NEGATIVE_INFINITY;
    int nans = 0;
    for (int i = 0; i < count; i++) {
      double value =
          wide ? Double.longBitsToDouble(values[i]) : Float.intBitsToFloat((int) values[i]);
      if (Double.isNaN(value)) {
        nans++;
      } else if (value <= min || value >= max) {
        // Unlike the operators, these put -0.0 before 0.0.
        min = Math.min(min, value);
        max = Math.max(max, value);
      }
    }
    if (nans == count) {
      return new Extremes(null, null, nans);
    }
    return wide ? new Extremes(min, max, nans) : new Extremes((float) min, (float) max, nans);
  }

  @Override
  void addTo(BloomBuilder bloom) {
    for (int i = 0; i < count; i++) {
      if (bits == Long.SIZE) {
        bloom.addLong(values[i]);
      } else {
        bloom.addInt((int) values[i]);
      }
    }
  }

  @Override
  long key(int index) {
    return values[index];
  }

  @Override
  boolean matches(int index, ValueBuffer other, int otherIndex) {
    return true;
  }

  @Override
  void addFrom(ValueBuffer other, int index) {
    add(other.key(index));
  }

  @Override
  void truncate(int newCount) {
    count = newCount;
  }
}
