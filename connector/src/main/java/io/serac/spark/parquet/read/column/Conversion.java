package io.serac.spark.parquet.read.column;

import io.serac.spark.vector.ByteHeap;

/** Turns stored values into the slots of a table's type, in place. None changes their order. */
@FunctionalInterface
public interface Conversion {
  Conversion NONE = (slots, from, to, heap) -> {};

  void apply(long[] slots, int from, int to, ByteHeap heap);
}
