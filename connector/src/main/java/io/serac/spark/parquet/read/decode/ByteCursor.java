package io.serac.spark.parquet.read.decode;

import static com.google.common.base.Verify.verify;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.common.base.VerifyException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** A position in part of a page. Buffers are reused, so every read is checked against its end. */
public final class ByteCursor {
  /** The array must go on for this many bytes past the end, so that whole words can be loaded. */
  public static final int PADDING = 16;

  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  final byte[] bytes;
  private final int end;
  private int position;

  public ByteCursor(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.position = start;
    this.end = end;
  }

  public static int intAt(byte[] bytes, int offset) {
    return (int) INT.get(bytes, offset);
  }

  public static long longAt(byte[] bytes, int offset) {
    return (long) LONG.get(bytes, offset);
  }

  public int remaining() {
    return end - position;
  }

  int position() {
    return position;
  }

  /** Moves past some bytes and returns where they start. */
  int take(long count) {
    verify(count >= 0 && count <= end - position, "a page ends in the middle of its values");
    int start = position;
    position += (int) count;
    return start;
  }

  /** Moves past some bytes and returns a cursor over them. */
  public ByteCursor slice(long count) {
    int start = take(count);
    return new ByteCursor(bytes, start, position);
  }

  ByteCursor copy() {
    return new ByteCursor(bytes, position, end);
  }

  int readByte() {
    return bytes[take(1)] & 0xFF;
  }

  int readInt() {
    return intAt(bytes, take(4));
  }

  long readVarLong() {
    long value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      int next = readByte();
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw new VerifyException("a number in a page has more than 64 bits");
  }

  long readZigZag() {
    long value = readVarLong();
    return (value >>> 1) ^ -(value & 1);
  }
}
