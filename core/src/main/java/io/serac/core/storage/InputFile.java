package io.serac.core.storage;

import io.serac.core.error.ErrorCode;

/** An open file, read by position. Not thread-safe. */
public interface InputFile extends AutoCloseable {
  String path();

  long length();

  /** Reads exactly {@code count} bytes, or fails with {@code CORRUPT_FILE} if the file ends. */
  void read(long position, byte[] into, int offset, int count);

  /** Reads a range that may come from damaged metadata, so it is checked before allocating. */
  default byte[] read(long position, long count) {
    if (position < 0 || count < 0 || count > length() - position) {
      throw StorageErrors.truncated(path());
    }
    if (count > Integer.MAX_VALUE - 8) {
      throw ErrorCode.LIMIT_EXCEEDED.error("Cannot read more than 2 GB of %s at once.", path());
    }
    byte[] bytes = new byte[(int) count];
    read(position, bytes, 0, bytes.length);
    return bytes;
  }

  @Override
  void close();
}
