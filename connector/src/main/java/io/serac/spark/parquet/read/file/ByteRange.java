package io.serac.spark.parquet.read.file;

/** Part of a file, from {@code start} up to but not {@code end}. */
public record ByteRange(long start, long end) {
  public long length() {
    return end - start;
  }

  /** False too if a damaged offset made the end overflow. */
  boolean isWithin(long fileLength) {
    return 0 <= start && start <= end && end <= fileLength;
  }
}
