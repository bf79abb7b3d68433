package io.serac.spark.parquet.write;

import io.serac.core.error.ErrorCode;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing array of bytes that encoders fill in place. Numbers are little-endian. */
final class ByteSink extends OutputStream {
  private static final int MAX_BYTES = 2_000_000_000;
  private static final int MAX_RETAINED_BYTES = 8 << 20;
  private static final byte[] EMPTY = {};
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private byte[] bytes = EMPTY;
  private int size;

  static void putInt(byte[] array, int offset, int value) {
    INT.set(array, offset, value);
  }

  /** Reads a word, which may reach up to eight bytes past the end. */
  long longAt(int offset) {
    return (long) LONG.get(bytes, offset);
  }

  byte[] array() {
    return bytes;
  }

  int size() {
    return size;
  }

  /** Returns the array, with room for {@code count} more bytes and one spare word. */
  byte[] reserve(long count) {
    long needed = size + count + Long.BYTES;
    if (needed > bytes.length) {
      grow(needed);
    }
    return bytes;
  }

  private void grow(long needed) {
    if (needed > MAX_BYTES) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "A row holds about 2 GB or more in one column, which no Parquet page can. Split the row.");
    }
    bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_BYTES, Math.max(needed, 2L * bytes.length)));
  }

  /** Takes in bytes that the caller has put into reserved room. */
  void advance(int count) {
    size += count;
  }

  @Override
  public void write(int value) {
    reserve(1)[size++] = (byte) value;
  }

  @Override
  public void write(byte[] from, int offset, int length) {
    System.arraycopy(from, offset, reserve(length), size, length);
    size += length;
  }

  void writeInt(int value) {
    putInt(reserve(Integer.BYTES), size, value);
    size += Integer.BYTES;
  }

  void truncate(int newSize) {
    size = newSize;
  }

  /** Keeps the array for the next page, unless a huge value has blown it up. */
  void clear() {
    size = 0;
    if (bytes.length > MAX_RETAINED_BYTES) {
      bytes = EMPTY;
    }
  }

  byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }
}
