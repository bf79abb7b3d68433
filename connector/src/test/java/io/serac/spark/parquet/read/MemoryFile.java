package io.serac.spark.parquet.read;

import io.serac.core.storage.InputFile;
import io.serac.core.storage.StorageErrors;

/** A file in memory that counts what is read of it. */
final class MemoryFile implements InputFile {
  static final String PATH = "memory/data.parquet";

  private final byte[] bytes;
  int reads;
  long bytesRead;
  int largestRead;
  boolean closed;

  MemoryFile(byte[] bytes) {
    this.bytes = bytes;
  }

  @Override
  public String path() {
    return PATH;
  }

  @Override
  public long length() {
    return bytes.length;
  }

  @Override
  public void read(long position, byte[] into, int offset, int count) {
    if (position < 0 || position + count > bytes.length) {
      throw StorageErrors.truncated(PATH);
    }
    System.arraycopy(bytes, (int) position, into, offset, count);
    reads++;
    bytesRead += count;
    largestRead = Math.max(largestRead, count);
  }

  @Override
  public void close() {
    closed = true;
  }
}
