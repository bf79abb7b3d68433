package io.serac.spark.parquet.read.decode;

import static com.google.common.base.Verify.verify;

import io.serac.spark.vector.ByteHeap;
import io.serac.spark.vector.Slots;
import org.jspecify.annotations.Nullable;

/** BYTE_STREAM_SPLIT: the first bytes of all values, then their second bytes, and so on. */
final class SplitStreams implements Decoder {
  private final ByteCursor firstStream;
  private final int width;
  private final int stride;
  private final @Nullable ByteHeap heap;

  /** Without a heap, the values are numbers. */
  SplitStreams(ByteCursor in, int width, @Nullable ByteHeap heap) {
    verify(in.remaining() % width == 0, "the byte streams of a page differ in length");
    this.stride = in.remaining() / width;
    this.firstStream = in.slice(stride);
    this.width = width;
    this.heap = heap;
  }

  @Override
  public void read(long[] into, int at, int count) {
    int start = firstStream.take(count);
    if (heap == null) {
      readNumbers(start, into, at, count);
      return;
    }
    int offset = heap.allocate((long) count * width);
    byte[] out = heap.bytes();
    for (int i = 0; i < count; i++, offset += width) {
      for (int part = 0; part < width; part++) {
        out[offset + part] = firstStream.bytes[start + part * stride + i];
      }
      into[at + i] = Slots.span(offset, width);
    }
  }

  private void readNumbers(int start, long[] into, int at, int count) {
    byte[] bytes = firstStream.bytes;
    int highest = start + (width - 1) * stride;
    for (int i = 0; i < count; i++) {
      into[at + i] = bytes[highest + i];
    }
    for (int stream = highest - stride, part = 1; part < width; stream -= stride, part++) {
      for (int i = 0; i < count; i++) {
        into[at + i] = into[at + i] << 8 | (bytes[stream + i] & 0xFF);
      }
    }
  }

  @Override
  public void skip(int count) {
    firstStream.take(count);
  }
}
