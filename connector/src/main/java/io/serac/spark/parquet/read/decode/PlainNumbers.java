package io.serac.spark.parquet.read.decode;

/** PLAIN for integers and floating point numbers of 4 or 8 bytes. */
record PlainNumbers(ByteCursor in, int width) implements Decoder {
  @Override
  public void read(long[] into, int at, int count) {
    byte[] bytes = in.bytes;
    int start = in.take((long) count * width);
    if (width == 4) {
      for (int i = 0; i < count; i++) {
        into[at + i] = ByteCursor.intAt(bytes, start + i * 4);
      }
    } else {
      for (int i = 0; i < count; i++) {
        into[at + i] = ByteCursor.longAt(bytes, start + i * 8);
      }
    }
  }

  @Override
  public void skip(int count) {
    in.take((long) count * width);
  }
}
