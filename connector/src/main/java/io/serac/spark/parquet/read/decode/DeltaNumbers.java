package io.serac.spark.parquet.read.decode;

import static com.google.common.base.Verify.verify;

/** DELTA_BINARY_PACKED: blocks of differences, each cut into miniblocks of one bit width. */
final class DeltaNumbers implements Decoder {
  private final ByteCursor in;
  private final boolean narrow;
  private final int miniblocksPerBlock;
  private final int miniblockSize;
  private final long[] skipped = new long[128];

  private long previous;
  private boolean firstPending;

  /** Differences in the miniblocks that have not been started. */
  private long unstarted;

  private long minDelta;
  private int widthsAt;
  private int miniblock;
  private int width;
  private int packedStart;
  private int packedIndex;
  private int packedCount;

  /** Narrow numbers have 32 bits, and their sums wrap there. */
  DeltaNumbers(ByteCursor in, boolean narrow) {
    long blockSize = in.readVarLong();
    long miniblocks = in.readVarLong();
    long count = in.readVarLong();
    verify(
        blockSize > 0
            && blockSize <= Integer.MAX_VALUE
            && miniblocks > 0
            && miniblocks <= blockSize
            && blockSize % (miniblocks * 8) == 0
            && count >= 0
            && count <= Integer.MAX_VALUE,
        "a delta-encoded page has an impossible header");
    this.in = in;
    this.narrow = narrow;
    miniblocksPerBlock = (int) miniblocks;
    miniblockSize = (int) (blockSize / miniblocks);
    miniblock = miniblocksPerBlock;
    previous = in.readZigZag();
    firstPending = count > 0;
    unstarted = Math.max(0, count - 1);
  }

  /** Decodes the 32-bit numbers at the cursor, which moves on to whatever follows them. */
  static DeltaNumbers prefixOf(ByteCursor in) {
    DeltaNumbers numbers = new DeltaNumbers(in.copy(), true);
    for (DeltaNumbers ahead = new DeltaNumbers(in, true); ahead.unstarted > 0; ) {
      ahead.nextMiniblock();
    }
    return numbers;
  }

  @Override
  public void read(long[] into, int at, int count) {
    int next = at;
    int end = at + count;
    if (firstPending && count > 0) {
      into[next++] = previous;
      firstPending = false;
    }
    while (next < end) {
      if (packedIndex == packedCount) {
        nextMiniblock();
      }
      int length = Math.min(end - next, packedCount - packedIndex);
      BitPacking.unpack(in.bytes, packedStart, packedIndex, width, into, next, length);
      long sum = previous;
      for (int i = next; i < next + length; i++) {
        sum += into[i] + minDelta;
        into[i] = sum;
      }
      previous = sum;
      packedIndex += length;
      next += length;
    }
    for (int i = at; narrow && i < end; i++) {
      into[i] = (int) into[i];
    }
  }

  @Override
  public void skip(int count) {
    for (int left = count; left > 0; left -= skipped.length) {
      read(skipped, 0, Math.min(left, skipped.length));
    }
  }

  private void nextMiniblock() {
    verify(unstarted > 0, "a delta-encoded page has too few values");
    if (miniblock == miniblocksPerBlock) {
      minDelta = in.readZigZag();
      widthsAt = in.take(miniblocksPerBlock);
      miniblock = 0;
    }
    width = in.bytes[widthsAt + miniblock++] & 0xFF;
    verify(width <= 64, "a page has numbers of %s bits", width);
    packedIndex = 0;
    packedCount = (int) Math.min(unstarted, miniblockSize);
    unstarted -= packedCount;
    // Some writers do not pad the last miniblock.
    long used = ((long) packedCount * width + 7) / 8;
    long padded = (long) miniblockSize / 8 * width;
    packedStart = in.take(Math.max(used, Math.min(padded, in.remaining())));
  }
}
