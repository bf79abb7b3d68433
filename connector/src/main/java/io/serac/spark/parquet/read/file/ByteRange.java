package io.serac.spark.parquet.read.file;

/** Part of a file, from {@code start} up to but not {@code end}. */
public record ByteRange(long start, long end) {
  public long length() {
    return end - start;
  }
}
