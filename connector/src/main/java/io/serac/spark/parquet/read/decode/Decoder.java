package io.serac.spark.parquet.read.decode;

/** The values or levels of one page, in order. Throws if the page holds too few. */
public interface Decoder {
  void read(long[] into, int at, int count);

  void skip(int count);
}
