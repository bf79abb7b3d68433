package io.serac.spark.avro;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.serac.core.type.Type;
import io.serac.spark.stored.RowEncoder;
import io.serac.spark.stored.WrittenField;
import io.serac.spark.vector.Slots;
import java.io.IOException;
import java.io.OutputStream;
import java.util.UUID;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Encoder;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.unsafe.types.VariantVal;

/** Encodes Spark's rows into an Avro container file. */
final class AvroEncoder implements RowEncoder {
  private final DataFileWriter<InternalRow> file;

  /** Writes the value at an index of a row or an array. */
  private interface Step {
    void write(SpecializedGetters from, int index, Encoder out) throws IOException;
  }

  AvroEncoder(WrittenField columns, OutputStream out, CodecFactory codec) throws IOException {
    file = new DataFileWriter<>(new Rows(columns));
    file.setCodec(codec).create(AvroSchemas.of(columns), out);
  }

  @Override
  public void add(InternalRow row) throws IOException {
    try {
      file.append(row);
    } catch (DataFileWriter.AppendWriteException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw e;
    }
  }

  /** At most one block is held back, which is too little to matter to a file's size. */
  @Override
  public long pendingBytes() {
    return 0;
  }

  /** The block, and its compressed copy. */
  @Override
  public long memory() {
    return 2L * DataFileConstants.DEFAULT_SYNC_INTERVAL;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private static final class Rows implements DatumWriter<InternalRow> {
    private final Step[] fields;
    private final int[] ordinals;

    Rows(WrittenField struct) {
      fields = struct.children().stream().map(AvroEncoder::orNull).toArray(Step[]::new);
      ordinals = struct.children().stream().mapToInt(WrittenField::ordinal).toArray();
    }

    @Override
    public void write(InternalRow row, Encoder out) throws IOException {
      for (int i = 0; i < fields.length; i++) {
        fields[i].write(row, ordinals[i], out);
      }
    }

    @Override
    public void setSchema(Schema schema) {}
  }

  private static Step orNull(WrittenField field) {
    Step value = value(field);
    boolean isOptional = !field.field().required();
    int nullBranch = AvroSchemas.nullBranch(field.field());
    return (from, index, out) -> {
      boolean isPresent = field.isPresent(from, index);
      if (isOptional) {
        out.writeIndex(isPresent ? 1 - nullBranch : nullBranch);
      }
      if (isPresent) {
        value.write(from, index, out);
      }
    };
  }

  private static Step value(WrittenField field) {
    return switch (field.kind()) {
      case BOOLEAN -> (from, index, out) -> out.writeBoolean(field.number(from, index) != 0);
      case FLOAT -> (from, index, out) -> out.writeFloat((float) field.real(from, index));
      case DOUBLE -> (from, index, out) -> out.writeDouble(field.real(from, index));
      case STRING, BINARY, GEOMETRY, GEOGRAPHY ->
          (from, index, out) -> out.writeBytes(field.bytes(from, index));
      case UUID, FIXED -> (from, index, out) -> out.writeFixed(field.bytes(from, index));
      case DECIMAL -> decimal(field);
      case VARIANT ->
          (from, index, out) -> {
            VariantVal variant = from.getVariant(index);
            out.writeBytes(variant.getMetadata());
            out.writeBytes(variant.getValue());
          };
      case STRUCT -> {
        Rows fields = new Rows(field);
        yield (from, index, out) -> fields.write(field.struct(from, index), out);
      }
      case LIST -> list(orNull(field.children().get(0)));
      case MAP -> map(orNull(field.children().get(0)), orNull(field.children().get(1)));
      default -> (from, index, out) -> out.writeLong(field.number(from, index));
    };
  }

  private static Step decimal(WrittenField field) {
    Type.Decimal type = (Type.Decimal) field.field().type();
    byte[] digits = new byte[type.byteWidth()];
    if (Slots.isWideDecimal(type)) {
      return (from, index, out) ->
          out.writeFixed(
              WrittenField.padded(field.wideDecimal(from, index).unscaledValue(), digits));
    }
    return (from, index, out) -> {
      long number = field.number(from, index);
      for (int i = digits.length - 1; i >= 0; i--, number >>= Byte.SIZE) {
        digits[i] = (byte) number;
      }
      out.writeFixed(digits);
    };
  }

  private static Step list(Step element) {
    return (from, index, out) -> {
      ArrayData elements = from.getArray(index);
      out.setItemCount(elements.numElements());
      for (int i = 0; i < elements.numElements(); i++) {
        element.write(elements, i, out);
      }
      out.writeArrayEnd();
    };
  }

  /** Avro's map and an array of keys and values are encoded alike. */
  private static Step map(Step key, Step value) {
    return (from, index, out) -> {
      MapData map = from.getMap(index);
      ArrayData keys = map.keyArray();
      ArrayData values = map.valueArray();
      out.setItemCount(map.numElements());
      for (int i = 0; i < map.numElements(); i++) {
        key.write(keys, i, out);
        value.write(values, i, out);
      }
      out.writeMapEnd();
    };
  }
}
