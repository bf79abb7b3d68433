package io.serac.spark.vector;

/** The bytes that the slots of a column of strings, binaries or wide decimals point into. */
public final class ByteHeap {
  private byte[] bytes = {};
  private int size;

  /** The present array. Growing replaces it, and keeps all offsets. */
  public byte[] bytes() {
    return bytes;
  }

  public int size() {
    return size;
  }

  public void truncate(int newSize) {
    size = newSize;
  }

  /** Adds room for {@code count} bytes and returns its offset. */
  public int allocate(long count) {
    // The spare byte keeps a string from filling the array, which Spark would then share, not copy.
    bytes = Capacity.atLeast(bytes, size + count + 1);
    int offset = size;
    size += (int) count;
    return offset;
  }

  /** Copies a value in and returns its slot. */
  public long add(byte[] source, int from, int length) {
    int offset = allocate(length);
    System.arraycopy(source, from, bytes, offset, length);
    return Slots.span(offset, length);
  }

  public long add(byte[] value) {
    return add(value, 0, value.length);
  }
}
