package io.serac.core.codec;

import static java.util.Objects.requireNonNull;

import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.ContentFile.UnknownField;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** Builds an Avro container file in memory: deflated, as every reader supports, and sealed. */
final class AvroOutput {
  private final ByteArrayOutputStream file = new ByteArrayOutputStream(1 << 13);
  private final BinaryEncoder framing = EncoderFactory.get().directBinaryEncoder(file, null);
  private final List<Integer> markerOffsets = new ArrayList<>();
  private final ByteArrayOutputStream block = new ByteArrayOutputStream(1 << 10);
  private final BinaryEncoder out = EncoderFactory.get().binaryEncoder(block, null);
  private final int formatVersion;

  interface Writer<T> {
    void write(T record, AvroOutput out) throws IOException;
  }

  private AvroOutput(int formatVersion) {
    this.formatVersion = formatVersion;
  }

  static <T> byte[] toFile(
      AvroLayout layout, Map<String, String> properties, List<T> records, Writer<T> writer) {
    AvroOutput output = new AvroOutput(layout.formatVersion());
    Deflater deflater = new Deflater(Deflater.BEST_SPEED, true);
    try {
      output.writeHeader(layout, properties);
      int inBlock = 0;
      for (Iterator<T> rest = records.iterator(); rest.hasNext(); ) {
        writer.write(rest.next(), output);
        inBlock++;
        if (!rest.hasNext() || output.block.size() >= DataFileConstants.DEFAULT_SYNC_INTERVAL) {
          output.endBlock(inBlock, deflater);
          inBlock = 0;
        }
      }
      return output.sealed();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      deflater.end();
    }
  }

  private void writeHeader(AvroLayout layout, Map<String, String> properties) throws IOException {
    Map<String, String> header = new TreeMap<>(properties);
    header.put("format-version", Integer.toString(formatVersion));
    header.put(DataFileConstants.SCHEMA, layout.schemaText());
    header.put(DataFileConstants.CODEC, DataFileConstants.DEFLATE_CODEC);
    framing.writeFixed(DataFileConstants.MAGIC);
    framing.setItemCount(header.size());
    for (Map.Entry<String, String> property : header.entrySet()) {
      framing.writeString(property.getKey());
      framing.writeString(property.getValue());
    }
    framing.writeMapEnd();
    reserveMarker();
  }

  private void endBlock(int records, Deflater deflater) throws IOException {
    out.flush();
    ByteArrayOutputStream compressed = new ByteArrayOutputStream(block.size() / 2);
    deflater.reset();
    try (OutputStream deflating = new DeflaterOutputStream(compressed, deflater, 1 << 12)) {
      block.writeTo(deflating);
    }
    block.reset();
    framing.writeInt(records);
    framing.writeBytes(compressed.toByteArray());
    reserveMarker();
  }

  private void reserveMarker() {
    markerOffsets.add(file.size());
    file.writeBytes(new byte[AvroSeal.MARKER_SIZE]);
  }

  private byte[] sealed() {
    byte[] bytes = file.toByteArray();
    byte[] marker = AvroSeal.of(bytes, markerOffsets).array();
    markerOffsets.forEach(offset -> System.arraycopy(marker, 0, bytes, offset, marker.length));
    return bytes;
  }

  void write(SpecField field, @Nullable Object value) throws IOException {
    write(field.declared(formatVersion), value);
  }

  /** Writes a value as {@link Values} holds it, or a string. */
  void write(Field field, @Nullable Object value) throws IOException {
    if (!field.required()) {
      out.writeIndex(value == null ? 0 : 1);
      if (value == null) {
        return;
      }
    }
    Object present = requireNonNull(value, field.name());
    switch (field.type().kind()) {
      case BOOLEAN -> out.writeBoolean((Boolean) present);
      case FLOAT -> out.writeFloat((Float) present);
      case DOUBLE -> out.writeDouble((Double) present);
      case STRING, BINARY, FIXED ->
          out.writeBytes(
              (present instanceof String text ? Bytes.utf8(text) : (Bytes) present).array());
      case UUID, DECIMAL -> out.writeFixed(fixed(field, present));
      case LIST -> writeArray(field.type(), (List<?>) present);
      case MAP -> writeArray(field.type(), ((Map<?, ?>) present).entrySet());
      default -> out.writeLong(((Number) present).longValue());
    }
  }

  private void writeArray(Type type, Collection<?> items) throws IOException {
    out.setItemCount(items.size());
    for (Object item : items) {
      if (type instanceof Type.MapOf map) {
        write(map.key(), ((Map.Entry<?, ?>) item).getKey());
        write(map.value(), ((Map.Entry<?, ?>) item).getValue());
      } else {
        write(type.fields().get(0), item);
      }
    }
    out.writeArrayEnd();
  }

  /** Writes an optional list of records, as null if it is empty. */
  <T> void writeRecords(List<T> records, Writer<T> writer) throws IOException {
    out.writeIndex(records.isEmpty() ? 0 : 1);
    if (!records.isEmpty()) {
      out.setItemCount(records.size());
      for (T record : records) {
        writer.write(record, this);
      }
      out.writeArrayEnd();
    }
  }

  /** Writes each declared field: its value if it is among {@code fields}, else null. */
  void writeUnknown(List<String> declarations, List<UnknownField> fields, boolean ofEntry)
      throws IOException {
    for (String declaration : declarations) {
      Optional<UnknownField> found =
          fields.stream()
              .filter(
                  field -> field.ofEntry() == ofEntry && field.declaration().equals(declaration))
              .findAny();
      out.writeIndex(found.isPresent() ? 1 : 0);
      if (found.isPresent()) {
        out.writeFixed(found.get().value().array());
      }
    }
  }

  private static byte[] fixed(Field field, Object value) {
    byte[] bytes = Values.encode(value).array();
    int width = 16;
    if (field.type() instanceof Type.Decimal decimal) {
      width = decimal.byteWidth();
      if (bytes.length < width) {
        byte[] extended = new byte[width];
        Arrays.fill(extended, (byte) (bytes[0] >> 7));
        System.arraycopy(bytes, 0, extended, width - bytes.length, bytes.length);
        return extended;
      }
    }
    if (bytes.length != width) {
      throw ErrorCode.INVALID_VALUE.error(
          "The partition value %s does not fit %s, whose type is %s.",
          value, field.name(), field.type());
    }
    return bytes;
  }
}
