package io.serac.spark.parquet.write;

import io.serac.core.type.Bytes;
import io.serac.core.type.Type;
import java.math.BigInteger;
import java.util.Arrays;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/** Runs of bytes, laid out as Parquet's PLAIN encoding has them. */
final class BinaryBuffer extends ValueBuffer {
  private static final long MIX = 0xC2B2AE3D27D4EB4FL;

  /** The size of the length before each value: none, if the type fixes it. */
  private final int header;

  private final boolean isDecimal;
  private final ByteSink data = new ByteSink();

  /** Where each value's header starts, and where the last value ends. */
  private int[] offsets = new int[2];

  BinaryBuffer(Leaf leaf) {
    this.header = leaf.isFixedLength() ? 0 : Integer.BYTES;
    this.isDecimal = leaf.type().kind() == Type.Kind.DECIMAL;
  }

  void add(byte[] value) {
    add(value, Platform.BYTE_ARRAY_OFFSET, value.length);
  }

  /** Copies a value from an address in Spark's form. */
  void add(@Nullable Object base, long address, int length) {
    copy(base, address, append(length), length);
  }

  /** Copies a big-endian two's complement number, and widens it to {@code width} bytes. */
  void addSigned(@Nullable Object base, long address, int length, int width) {
    int start = append(width);
    int digits = start + width - length;
    Arrays.fill(data.array(), start, digits, (byte) (Platform.getByte(base, address) >> 7));
    copy(base, address, digits, length);
  }

  private void copy(@Nullable Object base, long address, int to, int length) {
    // For a short value, the checks in Unsafe's copy cost more than the copying.
    if (base instanceof byte[] array) {
      System.arraycopy(
          array, (int) (address - Platform.BYTE_ARRAY_OFFSET), data.array(), to, length);
    } else {
      Platform.copyMemory(
          base, address, data.array(), (long) Platform.BYTE_ARRAY_OFFSET + to, length);
    }
  }

  /** Makes room for a value, and returns where its bytes go. */
  private int append(int length) {
    int start = data.size();
    ByteSink.putInt(data.reserve((long) header + length), start, length);
    data.advance(header + length);
    if (++count == offsets.length) {
      offsets = Arrays.copyOf(offsets, 2 * count);
    }
    offsets[count] = data.size();
    return start + header;
  }

  private int start(int index) {
    return offsets[index] + header;
  }

  private int end(int index) {
    return offsets[index + 1];
  }

  /** Up to eight bytes from {@code from}, the first one lowest, padded with zeros. */
  private long word(int from, int end) {
    int length = end - from;
    long word = data.longAt(from);
    return length >= Long.BYTES ? word : word & ((1L << (length * Byte.SIZE)) - 1);
  }

  @Override
  long plainSize() {
    return data.size();
  }

  @Override
  long memory() {
    return data.size() + (long) count * Integer.BYTES;
  }

  @Override
  void writePlain(ByteSink out) {
    out.write(data.array(), 0, data.size());
  }

  @Override
  Extremes extremes() {
    if (count == 0) {
      return Extremes.NONE;
    }
    int min = 0;
    int max = 0;
    long minRank = rank(0);
    long maxRank = minRank;
    for (int i = 1; i < count; i++) {
      long rank = rank(i);
      if (rank < minRank || (rank == minRank && breakTie(i, min) < 0)) {
        min = i;
        minRank = rank;
      } else if (rank > maxRank || (rank == maxRank && breakTie(i, max) > 0)) {
        max = i;
        maxRank = rank;
      }
    }
    return new Extremes(value(min), value(max), 0);
  }

  /** Orders values by their first eight bytes, which spares most of them a full comparison. */
  private long rank(int index) {
    long leading = Long.reverseBytes(word(start(index), end(index)));
    return isDecimal ? leading : leading ^ Long.MIN_VALUE;
  }

  /** Of two short values with one rank, the longer is the shorter and some zeros. */
  private int breakTie(int index, int other) {
    int length = end(index) - start(index);
    int otherLength = end(other) - start(other);
    return Math.max(length, otherLength) <= Long.BYTES
        ? length - otherLength
        : compare(index, this, other);
  }

  private int compare(int index, BinaryBuffer other, int otherIndex) {
    return Arrays.compareUnsigned(
        data.array(),
        start(index),
        end(index),
        other.data.array(),
        other.start(otherIndex),
        other.end(otherIndex));
  }

  private Object value(int index) {
    int length = end(index) - start(index);
    return isDecimal
        ? new BigInteger(data.array(), start(index), length)
        : Bytes.copyOf(data.array(), start(index), length);
  }

  @Override
  void addTo(BloomBuilder bloom) {
    for (int i = 0; i < count; i++) {
      bloom.addBytes(data.array(), start(i), end(i) - start(i));
    }
  }

  /** A value of under eight bytes is its own key. A longer one gets a negative hash. */
  @Override
  long key(int index) {
    int start = start(index);
    int end = end(index);
    int length = end - start;
    if (length < Long.BYTES) {
      return word(start, end) | ((long) length << 56);
    }
    long hash = length;
    for (int at = start; at < end - Long.BYTES; at += Long.BYTES) {
      hash = Long.rotateLeft((hash ^ data.longAt(at)) * MIX, 29);
    }
    return Long.rotateLeft((hash ^ data.longAt(end - Long.BYTES)) * MIX, 29) | Long.MIN_VALUE;
  }

  @Override
  boolean matches(int index, ValueBuffer other, int otherIndex) {
    return end(index) - start(index) < Long.BYTES
        || compare(index, (BinaryBuffer) other, otherIndex) == 0;
  }

  @Override
  void addFrom(ValueBuffer other, int index) {
    BinaryBuffer from = (BinaryBuffer) other;
    int start = from.start(index);
    add(from.data.array(), (long) Platform.BYTE_ARRAY_OFFSET + start, from.end(index) - start);
  }

  @Override
  void truncate(int newCount) {
    count = newCount;
    if (count == 0) {
      data.clear();
    } else {
      data.truncate(offsets[count]);
    }
  }
}
