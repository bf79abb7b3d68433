package io.serac.spark.parquet.write;

/** The values of a page or of a dictionary, without nulls. */
abstract sealed class ValueBuffer permits NumberBuffer, BinaryBuffer {
  int count;

  static ValueBuffer of(Leaf leaf) {
    return switch (leaf.physical()) {
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> new BinaryBuffer(leaf);
      default -> new NumberBuffer(leaf);
    };
  }

  /** The size in Parquet's PLAIN encoding. */
  abstract long plainSize();

  abstract long memory();

  abstract void writePlain(ByteSink out);

  abstract Extremes extremes();

  abstract void addTo(BloomBuilder bloom);

  /** A number that equal values share. */
  abstract long key(int index);

  /** Whether two values with the same key are equal. The buffers are of one column. */
  abstract boolean matches(int index, ValueBuffer other, int otherIndex);

  /** Appends a value from another buffer of the same column. */
  abstract void addFrom(ValueBuffer other, int index);

  /** Keeps the first values only. */
  abstract void truncate(int newCount);
}
