package io.serac.spark.parquet.read.decode;

import static com.google.common.base.Verify.verify;

import java.util.Arrays;

/**
 * The RLE encoding: a mix of repeated and bit-packed runs, for levels, dictionary ids and flags.
 */
final class RunDecoder implements Decoder {
  private final ByteCursor in;
  private final int width;
  private long leftInRun;
  private boolean packed;
  private long repeatedValue;
  private int packedStart;
  private long packedIndex;

  RunDecoder(ByteCursor in, int width) {
    verify(width <= 32, "a page has numbers of %s bits", width);
    this.in = in;
    this.width = width;
  }

  /** Whether the first {@code count} numbers are all {@code value}, as far as runs show it. */
  boolean startsWithRunOf(int value, int count) {
    RunDecoder ahead = new RunDecoder(in.copy(), width);
    for (long seen = 0; seen < count; seen += ahead.leftInRun) {
      ahead.nextRun();
      if (ahead.packed || ahead.repeatedValue != value) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void read(long[] into, int at, int count) {
    for (int done = 0; done < count; ) {
      int length = advance(count - done);
      if (packed) {
        BitPacking.unpack(
            in.bytes, packedStart, packedIndex - length, width, into, at + done, length);
      } else {
        Arrays.fill(into, at + done, at + done + length, repeatedValue);
      }
      done += length;
    }
  }

  @Override
  public void skip(int count) {
    for (int left = count; left > 0; ) {
      left -= advance(left);
    }
  }

  /** Moves past as many of the wanted numbers as one run holds, and says how many that is. */
  private int advance(int wanted) {
    while (leftInRun == 0) {
      nextRun();
    }
    int length = (int) Math.min(wanted, leftInRun);
    leftInRun -= length;
    packedIndex += length;
    return length;
  }

  private void nextRun() {
    long header = in.readVarLong();
    long length = (header >>> 1) & Integer.MAX_VALUE;
    packed = (header & 1) != 0;
    if (packed) {
      // Some writers do not pad the last run to a multiple of eight numbers.
      long byteCount = Math.min(length * width, in.remaining());
      leftInRun = byteCount == length * width ? length * 8 : byteCount * 8 / width;
      packedStart = in.take(byteCount);
      packedIndex = 0;
    } else {
      int byteCount = (width + 7) / 8;
      leftInRun = length;
      repeatedValue =
          ByteCursor.longAt(in.bytes, in.take(byteCount)) & ((1L << (byteCount * 8)) - 1);
      verify(repeatedValue >>> width == 0, "a page repeats a number that is too wide");
    }
  }
}
