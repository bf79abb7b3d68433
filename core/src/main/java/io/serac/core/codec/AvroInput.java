package io.serac.core.codec;

import io.serac.core.metadata.ContentFile;
import io.serac.core.type.Bytes;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/**
 * Avro's binary encoding, read from memory. No length in it is trusted with an allocation. Most of
 * a manifest is numbers to pass over, which Avro's own decoder can only do by decoding them.
 */
final class AvroInput {
  /** The bits that show a zig-zag number to be negative, or to go on in another byte. */
  private static final int NOT_A_SIZE = Integer.MIN_VALUE | 1;

  private final byte[] bytes;
  private final int length;
  private int position;

  interface Reader<T> {
    T read(AvroInput in) throws IOException;
  }

  AvroInput(byte[] bytes, int length) {
    this.bytes = bytes;
    this.length = length;
  }

  int position() {
    return position;
  }

  boolean isAtEnd() {
    return position == length;
  }

  /** Numbers are read unchecked, and the array may go on with the bytes of an earlier block. */
  void checkWithinBounds() throws IOException {
    checked(0);
  }

  /** Reads the mark before an optional value, and says whether a value follows. */
  boolean isPresent(AvroShape shape) throws IOException {
    if (shape.nullBranch() == AvroShape.NO_UNION) {
      return shape.avro().getType() != Schema.Type.NULL;
    }
    int branch = readInt();
    if (branch != 0 && branch != 1) {
      throw new IOException("a union has no branch " + branch);
    }
    return branch != shape.nullBranch();
  }

  boolean readBoolean() {
    return bytes[position++] != 0;
  }

  int readInt() throws IOException {
    return Math.toIntExact(readLong());
  }

  long readLong() throws IOException {
    int next = bytes[position++];
    long zigZag = next & 0x7f;
    for (int shift = 7; next < 0; shift += 7) {
      if (shift >= Long.SIZE) {
        throw new IOException("a number has too many bytes");
      }
      next = bytes[position++];
      zigZag |= (long) (next & 0x7f) << shift;
    }
    return (zigZag >>> 1) ^ -(zigZag & 1);
  }

  void skipNumber() {
    int next = position;
    while (bytes[next] < 0) {
      next++;
    }
    position = next + 1;
  }

  /**
   * Passes over a map's entries for as long as their keys are marked, and returns how many. Nearly
   * all of a manifest goes through this loop, so it calls nothing and stops at anything unusual.
   *
   * @param holdsBytes whether the values are bytes, or else numbers
   */
  int skipEntries(int count, boolean[] marked, boolean holdsBytes) {
    byte[] in = bytes;
    int next = position;
    int skipped = 0;
    for (; skipped < count; skipped++) {
      int at = next;
      int key = in[at++];
      if (key < 0) {
        key = (key & 0x7f) | in[at++] << 7;
      }
      int first = in[at++];
      if ((key & NOT_A_SIZE) != 0 || key >> 1 >= marked.length || !marked[key >> 1]) {
        break;
      } else if (!holdsBytes) {
        while (first < 0) {
          first = in[at++];
        }
      } else if ((first & NOT_A_SIZE) == 0) {
        at += first >> 1;
      } else {
        break;
      }
      next = at;
    }
    position = next;
    return skipped;
  }

  float readFloat() throws IOException {
    return littleEndian(Float.BYTES).getFloat();
  }

  double readDouble() throws IOException {
    return littleEndian(Double.BYTES).getDouble();
  }

  private ByteBuffer littleEndian(int size) throws IOException {
    return ByteBuffer.wrap(bytes, skip(size), size).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Reads the size of something in this input. */
  int readSize() throws IOException {
    return checked(readLong());
  }

  /** Reads how many items the next block of an array or map has. The last block has none. */
  int readBlockCount() throws IOException {
    long count = readLong();
    if (count < 0) {
      skipNumber(); // the block's size in bytes
    }
    return checked(Math.abs(count));
  }

  Bytes readFixed(int size) throws IOException {
    return Bytes.copyOf(bytes, skip(size), size);
  }

  Bytes readBytes() throws IOException {
    return readFixed(readSize());
  }

  String readString() throws IOException {
    int size = readSize();
    return new String(bytes, skip(size), size, StandardCharsets.UTF_8);
  }

  /** Reads an array, less any nulls in it. */
  <T> List<T> readList(AvroShape array, Reader<T> element) throws IOException {
    List<T> values = new ArrayList<>();
    for (int count = readBlockCount(); count > 0; count = readBlockCount()) {
      for (int i = 0; i < count; i++) {
        if (isPresent(array.element())) {
          values.add(element.read(this));
        }
      }
    }
    return List.copyOf(values);
  }

  /** Passes over a field that has no place in the model, and keeps it if the spec lacks it. */
  void readOther(AvroShape shape, boolean ofEntry, List<ContentFile.UnknownField> kept)
      throws IOException {
    int start = position;
    skip(shape);
    if (shape.field() == SpecField.OTHER) {
      Bytes value = Bytes.copyOf(bytes, start, position - start);
      kept.add(new ContentFile.UnknownField(shape.declaration(), value, ofEntry));
    }
  }

  void skip(AvroShape shape) throws IOException {
    BinaryDecoder decoder =
        DecoderFactory.get().binaryDecoder(bytes, position, length - position, null);
    GenericDatumReader.skip(shape.avro(), decoder);
    position = length - decoder.inputStream().available();
  }

  /** Passes over some bytes, and returns where they start. */
  int skip(int size) throws IOException {
    int start = position;
    position += checked(size);
    return start;
  }

  private int checked(long size) throws IOException {
    if (size < 0 || size > length - position) {
      throw new EOFException();
    }
    return (int) size;
  }
}
