package io.serac.core.codec;

import io.serac.core.metadata.ContentFile;
import io.serac.core.type.Bytes;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** Avro's binary encoding, read from memory. No length in it is trusted with an allocation. */
final class AvroInput {
  private final byte[] bytes;
  private final int length;
  private final BinaryDecoder decoder;

  interface Reader<T> {
    T read(AvroInput in) throws IOException;
  }

  AvroInput(byte[] bytes, int length) {
    this.bytes = bytes;
    this.length = length;
    this.decoder = DecoderFactory.get().binaryDecoder(bytes, 0, length, null);
  }

  int position() throws IOException {
    return length - decoder.inputStream().available();
  }

  boolean isAtEnd() throws IOException {
    return position() == length;
  }

  /** Reads the mark before an optional value, and says whether a value follows. */
  boolean isPresent(AvroShape shape) throws IOException {
    if (shape.nullBranch() == AvroShape.NO_UNION) {
      return shape.avro().getType() != Schema.Type.NULL;
    }
    int branch = decoder.readInt();
    if (branch != 0 && branch != 1) {
      throw new IOException("a union has no branch " + branch);
    }
    return branch != shape.nullBranch();
  }

  boolean readBoolean() throws IOException {
    return decoder.readBoolean();
  }

  int readInt() throws IOException {
    return decoder.readInt();
  }

  long readLong() throws IOException {
    return decoder.readLong();
  }

  float readFloat() throws IOException {
    return decoder.readFloat();
  }

  double readDouble() throws IOException {
    return decoder.readDouble();
  }

  /** Reads the size of something in this input. */
  int readSize() throws IOException {
    return checked(decoder.readLong());
  }

  /** Reads how many items the next block of an array or map has. The last block has none. */
  int readBlockCount() throws IOException {
    long count = decoder.readLong();
    if (count < 0) {
      decoder.readLong(); // the block's size in bytes
    }
    return checked(Math.abs(count));
  }

  Bytes readFixed(int size) throws IOException {
    byte[] value = new byte[checked(size)];
    decoder.readFixed(value);
    return Bytes.wrap(value);
  }

  Bytes readBytes() throws IOException {
    return readFixed(readSize());
  }

  String readString() throws IOException {
    int size = readSize();
    int start = position();
    skip(size);
    return new String(bytes, start, size, StandardCharsets.UTF_8);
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
    int start = position();
    skip(shape);
    if (shape.field() == SpecField.OTHER) {
      Bytes value = Bytes.copyOf(bytes, start, position() - start);
      kept.add(new ContentFile.UnknownField(shape.declaration(), value, ofEntry));
    }
  }

  void skip(AvroShape shape) throws IOException {
    GenericDatumReader.skip(shape.avro(), decoder);
  }

  void skip(int size) throws IOException {
    decoder.skipFixed(size);
  }

  private int checked(long size) throws IOException {
    if (size < 0 || size > length) {
      throw new IOException("a length of " + size + " does not fit in it");
    }
    return (int) size;
  }
}
