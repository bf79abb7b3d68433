package io.serac.spark.parquet.read.decode;

import io.serac.spark.vector.ByteHeap;
import io.serac.spark.vector.Slots;

/** DELTA_LENGTH_BYTE_ARRAY: all lengths, then all bytes. */
final class DeltaLengths implements Decoder {
  private final Decoder lengths;
  private final ByteCursor in;
  private final ByteHeap heap;
  private final long[] skipped = new long[128];

  DeltaLengths(ByteCursor in, ByteHeap heap) {
    this.lengths = DeltaNumbers.prefixOf(in);
    this.in = in;
    this.heap = heap;
  }

  @Override
  public void read(long[] into, int at, int count) {
    lengths.read(into, at, count);
    int start = in.position();
    int shift = heap.size() - start;
    for (int i = at; i < at + count; i++) {
      into[i] = Slots.span(in.take(into[i]) + shift, (int) into[i]);
    }
    heap.add(in.bytes, start, in.position() - start);
  }

  @Override
  public void skip(int count) {
    for (int left = count; left > 0; left -= skipped.length) {
      int length = Math.min(left, skipped.length);
      lengths.read(skipped, 0, length);
      for (int i = 0; i < length; i++) {
        in.take(skipped[i]);
      }
    }
  }
}
