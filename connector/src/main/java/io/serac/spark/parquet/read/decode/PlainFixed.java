package io.serac.spark.parquet.read.decode;

import io.serac.spark.vector.ByteHeap;
import io.serac.spark.vector.Slots;

/** PLAIN for byte arrays of one length. */
record PlainFixed(ByteCursor in, int width, ByteHeap heap) implements Decoder {
  @Override
  public void read(long[] into, int at, int count) {
    int start = in.take((long) count * width);
    int offset = Slots.offset(heap.add(in.bytes, start, count * width));
    for (int i = 0; i < count; i++) {
      into[at + i] = Slots.span(offset + i * width, width);
    }
  }

  @Override
  public void skip(int count) {
    in.take((long) count * width);
  }
}
