package io.serac.spark.parquet.read.decode;

import static com.google.common.base.Verify.verify;

/** Numbers of a few bits with no runs: PLAIN booleans, and levels in the old BIT_PACKED. */
final class PackedBits implements Decoder {
  private final ByteCursor in;
  private final int width;
  private final boolean highBitFirst;
  private long index;

  PackedBits(ByteCursor in, int width, boolean highBitFirst) {
    this.in = in;
    this.width = width;
    this.highBitFirst = highBitFirst;
  }

  @Override
  public void read(long[] into, int at, int count) {
    long first = index;
    skip(count);
    if (!highBitFirst) {
      BitPacking.unpack(in.bytes, in.position(), first, width, into, at, count);
      return;
    }
    for (int i = 0; i < count; i++) {
      long bit = (first + i) * width;
      long word = Long.reverseBytes(ByteCursor.longAt(in.bytes, in.position() + (int) (bit >>> 3)));
      into[at + i] = word << (bit & 7) >>> (64 - width);
    }
  }

  @Override
  public void skip(int count) {
    index += count;
    verify(index * width <= in.remaining() * 8L, "a page ends in the middle of its bits");
  }
}
