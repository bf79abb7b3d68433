package io.serac.spark.parquet.read.decode;

import static io.serac.spark.parquet.read.decode.ByteCursor.longAt;

import java.util.Arrays;

/** Unpacks numbers of 0 to 64 bits that are packed from the lowest bit up. */
final class BitPacking {
  private BitPacking() {}

  /** Unpacks {@code count} numbers, from number {@code first} of those at byte {@code start}. */
  static void unpack(byte[] in, int start, long first, int width, long[] into, int at, int count) {
    if (width == 0) {
      Arrays.fill(into, at, at + count, 0);
    } else if (width > 16 || count < 16) {
      unpackEach(in, start * 8L + first * width, width, into, at, count);
    } else {
      int head = (int) (-first & 7);
      int tail = (count - head) & 7;
      long bit = start * 8L + first * width;
      unpackEach(in, bit, width, into, at, head);
      unpackEights(
          in,
          (int) ((bit + (long) head * width) >>> 3),
          width,
          into,
          at + head,
          count - head - tail);
      unpackEach(in, bit + (long) (count - tail) * width, width, into, at + count - tail, tail);
    }
  }

  /** Eight numbers fill whole bytes, and up to 16 bits wide they lie in two words. */
  private static void unpackEights(
      byte[] in, int start, int width, long[] into, int at, int count) {
    long mask = (1L << width) - 1;
    int halfBytes = width / 2;
    int halfShift = width % 2 * 4;
    int position = start;
    for (int i = at; i < at + count; i += 8) {
      long low = longAt(in, position);
      long high = longAt(in, position + halfBytes) >>> halfShift;
      into[i] = low & mask;
      into[i + 1] = (low >>>= width) & mask;
      into[i + 2] = (low >>>= width) & mask;
      into[i + 3] = (low >>> width) & mask;
      into[i + 4] = high & mask;
      into[i + 5] = (high >>>= width) & mask;
      into[i + 6] = (high >>>= width) & mask;
      into[i + 7] = (high >>> width) & mask;
      position += width;
    }
  }

  private static void unpackEach(
      byte[] in, long firstBit, int width, long[] into, int at, int count) {
    long mask = -1L >>> (64 - width);
    long bit = firstBit;
    for (int i = at; i < at + count; i++) {
      int position = (int) (bit >>> 3);
      int shift = (int) bit & 7;
      long word = longAt(in, position) >>> shift;
      if (width > 56 && shift > 0) {
        word |= (long) in[position + 8] << (64 - shift);
      }
      into[i] = word & mask;
      bit += width;
    }
  }
}
