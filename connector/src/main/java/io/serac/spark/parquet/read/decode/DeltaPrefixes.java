package io.serac.spark.parquet.read.decode;

import static com.google.common.base.Verify.verify;

import io.serac.spark.vector.ByteHeap;
import io.serac.spark.vector.Capacity;

/** DELTA_BYTE_ARRAY: each value is the start of the one before it, and a suffix. */
final class DeltaPrefixes implements Decoder {
  private static final int STEP = 128;

  private final Decoder prefixLengths;
  private final Decoder suffixLengths;
  private final ByteCursor suffixes;
  private final int fixedLength;
  private final ByteHeap heap;
  private final long[] prefixes = new long[STEP];
  private final long[] lengths = new long[STEP];
  private byte[] value = {};
  private int valueLength;

  /** The fixed length is 0 where values may have any. */
  DeltaPrefixes(ByteCursor in, int fixedLength, ByteHeap heap) {
    this.prefixLengths = DeltaNumbers.prefixOf(in);
    this.suffixLengths = DeltaNumbers.prefixOf(in);
    this.suffixes = in;
    this.fixedLength = fixedLength;
    this.heap = heap;
  }

  @Override
  public void read(long[] into, int at, int count) {
    for (int i = 0; i < count; i++) {
      nextValue(i, count);
      into[at + i] = heap.add(value, 0, valueLength);
    }
  }

  @Override
  public void skip(int count) {
    for (int i = 0; i < count; i++) {
      nextValue(i, count);
    }
  }

  private void nextValue(int index, int count) {
    int step = index % STEP;
    if (step == 0) {
      prefixLengths.read(prefixes, 0, Math.min(STEP, count - index));
      suffixLengths.read(lengths, 0, Math.min(STEP, count - index));
    }
    int prefix = (int) prefixes[step];
    int suffix = (int) lengths[step];
    verify(prefix >= 0 && prefix <= valueLength, "a prefix is longer than the value before it");
    int start = suffixes.take(suffix);
    valueLength = prefix + suffix;
    verify(fixedLength == 0 || valueLength == fixedLength, "a value has the wrong length");
    value = Capacity.atLeast(value, valueLength);
    System.arraycopy(suffixes.bytes, start, value, prefix, suffix);
  }
}
