package io.serac.spark.parquet.read.decode;

import io.serac.spark.vector.ByteHeap;
import io.serac.spark.vector.Slots;

/** PLAIN for byte arrays, each after its length. Those of one call reach the heap in one copy. */
record PlainBinaries(ByteCursor in, ByteHeap heap) implements Decoder {
  @Override
  public void read(long[] into, int at, int count) {
    int start = in.position();
    int shift = heap.size() - start;
    for (int i = at; i < at + count; i++) {
      int length = in.readInt();
      into[i] = Slots.span(in.take(length) + shift, length);
    }
    heap.add(in.bytes, start, in.position() - start);
  }

  @Override
  public void skip(int count) {
    for (int i = 0; i < count; i++) {
      in.take(in.readInt());
    }
  }
}
