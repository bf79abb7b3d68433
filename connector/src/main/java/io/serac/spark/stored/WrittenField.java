package io.serac.spark.stored;

import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.ColumnStats;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.spark.compat.SpatialBytes;
import io.serac.spark.convert.SparkTypes;
import io.serac.spark.convert.SparkValues;
import io.serac.spark.convert.Spatial;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.Decimal;

/** One field of the rows being written. It checks and measures the values that it hands over. */
public final class WrittenField {
  private final Field field;
  private final Type.Kind kind;
  private final String name;
  private final int ordinal;
  private final boolean isMapped;
  private final boolean isRepeated;
  private final List<WrittenField> children = new ArrayList<>();
  private final ValueStats stats = new ValueStats();

  /** The struct of a file's columns, under an id that no field has. */
  static WrittenField forRows(Type.Struct columns) {
    return new WrittenField(Field.required(Integer.MAX_VALUE, "", columns), "", 0, false);
  }

  private WrittenField(Field field, String name, int ordinal, boolean isRepeated) {
    this.field = field;
    this.kind = field.type().kind();
    this.name = name;
    this.ordinal = ordinal;
    this.isMapped = SparkTypes.isMapped(field.type());
    this.isRepeated = isRepeated;
    List<Field> fields = field.type().fields();
    for (int i = 0; i < fields.size(); i++) {
      Field child = fields.get(i);
      if (child.type() != Type.Simple.UNKNOWN) {
        String childName = name.isEmpty() ? child.name() : name + "." + child.name();
        children.add(new WrittenField(child, childName, i, isRepeated || kind != Type.Kind.STRUCT));
      } else if (kind != Type.Kind.STRUCT) {
        throw ErrorCode.UNSUPPORTED_TYPE.error(
            "A file cannot store %s, the type of column %s. Give it a type that is known.",
            field.type(), name);
      }
    }
  }

  public Field field() {
    return field;
  }

  public Type.Kind kind() {
    return kind;
  }

  /** The dotted name, for messages. */
  public String name() {
    return name;
  }

  /** The field's place in Spark's rows of its struct. */
  public int ordinal() {
    return ordinal;
  }

  /** The fields inside, less those of the type {@code unknown}, which no file stores. */
  public List<WrittenField> children() {
    return children;
  }

  /** To be asked once of every value, before the value is taken. */
  public boolean isPresent(SpecializedGetters source, int index) {
    if (isMapped && !source.isNullAt(index)) {
      stats.count();
      return true;
    } else if (field.required()) {
      throw missing(name);
    }
    return false;
  }

  /** A boolean, integer, date or timestamp, or the unscaled value of a compact decimal. */
  public long number(SpecializedGetters source, int index) {
    long value =
        switch (kind) {
          case BOOLEAN -> source.getBoolean(index) ? 1 : 0;
          case INT, DATE -> source.getInt(index);
          case DECIMAL -> decimal(source, index, field.type(), name).toUnscaledLong();
          default -> source.getLong(index);
        };
    stats.include(value);
    return value;
  }

  public double real(SpecializedGetters source, int index) {
    double value = kind == Type.Kind.FLOAT ? source.getFloat(index) : source.getDouble(index);
    stats.include(value);
    return value;
  }

  public BigDecimal wideDecimal(SpecializedGetters source, int index) {
    BigDecimal value = decimal(source, index, field.type(), name).toJavaBigDecimal();
    stats.include(value);
    return value;
  }

  /** A string, UUID, binary or spatial value as files hold it. It may share the row's memory. */
  public byte[] bytes(SpecializedGetters source, int index) {
    byte[] value =
        switch (kind) {
          case STRING -> source.getUTF8String(index).getBytes();
          case UUID -> SparkValues.parseUuid(source.getUTF8String(index)).array();
          case GEOMETRY -> withoutHeader(SpatialBytes.GEOMETRY.of(source, index));
          case GEOGRAPHY -> withoutHeader(SpatialBytes.GEOGRAPHY.of(source, index));
          default -> source.getBinary(index);
        };
    if (field.type() instanceof Type.Fixed fixed && fixed.length() != value.length) {
      throw wrongLength(name, fixed, value.length, fixed.length());
    }
    stats.include(value);
    return value;
  }

  private static byte[] withoutHeader(byte[] spatial) {
    return Arrays.copyOfRange(spatial, Spatial.HEADER_SIZE, spatial.length);
  }

  public InternalRow struct(SpecializedGetters source, int index) {
    return source.getStruct(index, field.type().fields().size());
  }

  /** Adds the statistics of this field, or of those inside it. A repeated one has only a size. */
  void addStats(Map<Integer, ColumnStats> into, Map<Integer, Long> sizes, long rowCount) {
    Long size = sizes.get(field.id());
    if (field.type().isNested()) {
      children.forEach(child -> child.addStats(into, sizes, rowCount));
    } else if (!isRepeated) {
      into.put(field.id(), stats.finish(field.type(), size, rowCount));
    } else if (size != null) {
      into.put(field.id(), new ColumnStats(size, null, null, null, null, null));
    }
  }

  /** A generic row hands its decimal over as it is, at whatever scale it has. */
  public static Decimal decimal(SpecializedGetters source, int index, Type type, String column) {
    Type.Decimal target = (Type.Decimal) type;
    Decimal value = source.getDecimal(index, target.precision(), target.scale());
    if (value.scale() == target.scale() && value.precision() <= target.precision()) {
      return value;
    }
    Decimal rescaled = value.clone();
    if (!rescaled.changePrecision(target.precision(), target.scale())) {
      throw ErrorCode.INVALID_VALUE.error(
          "Column %s is %s, too narrow for %s. Widen it.", column, type, value);
    }
    return rescaled;
  }

  /** Fills an array with a number in two's complement. */
  public static byte[] padded(BigInteger number, byte[] into) {
    byte[] digits = number.toByteArray();
    Arrays.fill(into, (byte) (digits[0] >> 7));
    System.arraycopy(digits, 0, into, into.length - digits.length, digits.length);
    return into;
  }

  public static SeracException missing(String column) {
    return ErrorCode.INVALID_VALUE.error(
        "Column %s is required, but a row has NULL there. Supply a value, or make it optional.",
        column);
  }

  public static SeracException wrongLength(String column, Type type, int length, int wanted) {
    return ErrorCode.INVALID_VALUE.error(
        "Column %s is %s, but a value has %d bytes. Supply values of %d bytes.",
        column, type, length, wanted);
  }
}
