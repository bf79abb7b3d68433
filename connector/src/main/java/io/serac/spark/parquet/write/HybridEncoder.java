package io.serac.spark.parquet.write;

/** Parquet's mix of repeated and bit-packed runs, which holds levels and dictionary ids. */
final class HybridEncoder {
  private static final int GROUP = 8;
  // A shorter repetition saves less than the two headers that it costs.
  private static final int MIN_REPEATED_BITS = 32;

  private HybridEncoder() {}

  /** The bits that a value of at most {@code max} takes. */
  static int width(int max) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(max | 1);
  }

  static void encode(int[] values, int count, int width, ByteSink out) {
    int minRun = Math.max(GROUP, MIN_REPEATED_BITS / width);
    int packFrom = 0;
    int next = 0;
    while (next + minRun <= count) {
      int end = endOfRun(values, next, count);
      if (end - next < minRun) {
        next += GROUP;
      } else {
        pack(values, packFrom, next, width, out);
        repeat(values[next], end - next, width, out);
        packFrom = end;
        next = end;
      }
    }
    pack(values, packFrom, count, width, out);
  }

  /** The end of the run that starts at {@code from}; just {@code from} if it fills no group. */
  private static int endOfRun(int[] values, int from, int count) {
    int first = values[from];
    // One test for a whole group, because a branch on each value is unpredictable.
    int differences = 0;
    for (int i = 1; i < GROUP; i++) {
      differences |= values[from + i] ^ first;
    }
    if (differences != 0) {
      return from;
    }
    int end = from + GROUP;
    while (end < count && values[end] == first) {
      end++;
    }
    return end;
  }

  static void repeat(int value, int count, int width, ByteSink out) {
    writeVarint(2L * count, out);
    for (int shift = 0; shift < width; shift += Byte.SIZE) {
      out.write(value >>> shift);
    }
  }

  private static void pack(int[] values, int from, int to, int width, ByteSink out) {
    if (from == to) {
      return;
    }
    int groups = (to - from + GROUP - 1) / GROUP;
    writeVarint(2L * groups + 1, out);
    byte[] bytes = out.reserve((long) groups * width);
    int at = out.size();
    int end = at + groups * width;
    long word = 0;
    int filled = 0;
    for (int i = from; i < to; i++) {
      word |= (long) values[i] << filled;
      filled += width;
      if (filled >= Integer.SIZE) {
        ByteSink.putInt(bytes, at, (int) word);
        at += Integer.BYTES;
        word >>>= Integer.SIZE;
        filled -= Integer.SIZE;
      }
    }
    for (; at < end; at++, word >>>= Byte.SIZE) {
      bytes[at] = (byte) word;
    }
    out.advance(groups * width);
  }

  private static void writeVarint(long value, ByteSink out) {
    long rest = value;
    for (; rest >= 0x80; rest >>>= 7) {
      out.write((int) rest | 0x80);
    }
    out.write((int) rest);
  }
}
