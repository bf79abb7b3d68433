package io.serac.spark.parquet.write;

import io.serac.core.type.Type;
import io.serac.spark.compat.SpatialBytes;
import io.serac.spark.convert.SparkValues;
import io.serac.spark.convert.Spatial;
import io.serac.spark.stored.WrittenField;
import io.serac.spark.vector.Slots;
import io.serac.spark.vector.ValueVector;
import java.util.UUID;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Copies primitive values out of Spark's rows and arrays. An {@link UnsafeRow}, which most writes
 * bring, is read in place, with no object made for a string or a decimal.
 */
final class ValueCopier {
  private final Type type;
  private final Type.Kind kind;
  private final String column;
  private final ValueBuffer buffer;

  /** The length of each value, for a type that is stored as a fixed run of bytes. */
  private final int width;

  ValueCopier(Type type, String column, ValueBuffer buffer) {
    this.type = type;
    this.kind = type.kind();
    this.column = column;
    this.buffer = buffer;
    this.width =
        switch (kind) {
          case FIXED -> ((Type.Fixed) type).length();
          case DECIMAL -> ((Type.Decimal) type).byteWidth();
          default -> 0;
        };
  }

  /** Copies a value that is not null, and returns about how many bytes it takes. */
  int copy(SpecializedGetters source, int index) {
    if (buffer instanceof NumberBuffer numbers) {
      numbers.add(number(source, index));
      return Long.BYTES;
    }
    BinaryBuffer bytes = (BinaryBuffer) buffer;
    long before = bytes.plainSize();
    if (Spatial.isSpatial(type)) {
      byte[] value = array(source, index);
      bytes.add(
          value,
          Platform.BYTE_ARRAY_OFFSET + Spatial.HEADER_SIZE,
          value.length - Spatial.HEADER_SIZE);
    } else if (kind != Type.Kind.UUID && source instanceof UnsafeRow row) {
      long offsetAndLength = row.getLong(index);
      add(
          bytes,
          row.getBaseObject(),
          row.getBaseOffset() + (offsetAndLength >> 32),
          (int) offsetAndLength);
    } else if (kind == Type.Kind.STRING) {
      UTF8String text = source.getUTF8String(index);
      bytes.add(text.getBaseObject(), text.getBaseOffset(), text.numBytes());
    } else {
      byte[] value = array(source, index);
      add(bytes, value, Platform.BYTE_ARRAY_OFFSET, value.length);
    }
    return (int) (bytes.plainSize() - before);
  }

  /** Whether a vector's slots are, or point at, just what the file stores. */
  boolean takesRuns() {
    return buffer instanceof NumberBuffer || kind == Type.Kind.STRING || kind == Type.Kind.BINARY;
  }

  /** Copies values that are not null, and returns about how many bytes they take. */
  long copyRun(ValueVector values, int from, int to) {
    long before = buffer.memory();
    if (buffer instanceof NumberBuffer numbers) {
      boolean narrow = kind == Type.Kind.FLOAT;
      for (int row = from; row < to; row++) {
        numbers.add(narrow ? values.getInt(row) : values.getLong(row));
      }
    } else {
      for (int row = from; row < to; row++) {
        long span = values.spanAt(row);
        ((BinaryBuffer) buffer)
            .add(
                values.heap(),
                (long) Platform.BYTE_ARRAY_OFFSET + Slots.offset(span),
                Slots.length(span));
      }
    }
    return buffer.memory() - before;
  }

  private long number(SpecializedGetters source, int index) {
    return switch (kind) {
      case BOOLEAN -> source.getBoolean(index) ? 1 : 0;
      case INT, DATE -> source.getInt(index);
      case FLOAT -> Float.floatToRawIntBits(source.getFloat(index));
      case DOUBLE -> Double.doubleToRawLongBits(source.getDouble(index));
      case DECIMAL ->
          source instanceof UnsafeRow
              ? source.getLong(index)
              : WrittenField.decimal(source, index, type, column).toUnscaledLong();
      default -> source.getLong(index);
    };
  }

  private byte[] array(SpecializedGetters source, int index) {
    return switch (kind) {
      case UUID -> SparkValues.parseUuid(source.getUTF8String(index)).array();
      case DECIMAL ->
          WrittenField.decimal(source, index, type, column)
              .toJavaBigDecimal()
              .unscaledValue()
              .toByteArray();
      case GEOMETRY -> SpatialBytes.GEOMETRY.of(source, index);
      case GEOGRAPHY -> SpatialBytes.GEOGRAPHY.of(source, index);
      default -> source.getBinary(index);
    };
  }

  private void add(BinaryBuffer bytes, @Nullable Object base, long address, int length) {
    if (width == 0 || length == width) {
      bytes.add(base, address, length);
    } else if (kind == Type.Kind.DECIMAL && length < width) {
      bytes.addSigned(base, address, length, width);
    } else {
      throw WrittenField.wrongLength(column, type, length, width);
    }
  }
}
