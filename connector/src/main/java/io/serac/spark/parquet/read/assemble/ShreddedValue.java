package io.serac.spark.parquet.read.assemble;

import static com.google.common.base.Verify.verify;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.spark.parquet.read.file.FileField;
import io.serac.spark.vector.Slots;
import io.serac.spark.vector.ValueVector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.parquet.format.LogicalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.types.variant.Variant;
import org.apache.spark.types.variant.VariantBuilder;
import org.apache.spark.types.variant.VariantBuilder.FieldEntry;
import org.jspecify.annotations.Nullable;

/** One level of a shredded variant: a group of {@code value} and {@code typed_value}. */
final class ShreddedValue {
  static final String METADATA = "metadata";
  private static final String VALUE = "value";
  private static final String TYPED_VALUE = "typed_value";

  private final @Nullable ValueVector untyped;
  private final @Nullable ValueVector typed;
  private final Type type;

  /** The fields of a typed object, or the element of a typed array, by name. */
  private final Map<String, ShreddedValue> inside = new LinkedHashMap<>();

  ShreddedValue(Type groupType, ValueVector group) {
    int untypedIndex = indexOf(groupType, VALUE);
    int typedIndex = indexOf(groupType, TYPED_VALUE);
    verify(untypedIndex >= 0 || typedIndex >= 0, "part of a variant has no value column");
    untyped = untypedIndex < 0 ? null : group.getChild(untypedIndex);
    typed = typedIndex < 0 ? null : group.getChild(typedIndex);
    type = typedIndex < 0 ? Type.Simple.UNKNOWN : groupType.fields().get(typedIndex).type();
    for (int i = 0; typed != null && i < type.fields().size(); i++) {
      Field field = type.fields().get(i);
      inside.put(field.name(), new ShreddedValue(field.type(), typed.getChild(i)));
    }
  }

  static int indexOf(Type group, String name) {
    return Iterables.indexOf(group.fields(), field -> field.name().equals(name));
  }

  static boolean isVariant(FileField group) {
    Set<String> names = group.children().stream().map(FileField::name).collect(toSet());
    return names.contains(METADATA) && (names.contains(VALUE) || names.contains(TYPED_VALUE));
  }

  /** The type to read a leaf of a variant as, or null if Spark's variants have no such values. */
  static @Nullable Type typeOf(FileField leaf) {
    LogicalType annotation = leaf.annotation();
    if (annotation.isSetDECIMAL()) {
      return new Type.Decimal(
          annotation.getDECIMAL().getPrecision(), annotation.getDECIMAL().getScale());
    } else if (annotation.isSetTIMESTAMP()) {
      boolean zoned = annotation.getTIMESTAMP().isIsAdjustedToUTC();
      return zoned ? Type.Simple.TIMESTAMPTZ : Type.Simple.TIMESTAMP;
    }
    return switch (leaf.element().getType()) {
      case BOOLEAN -> Type.Simple.BOOLEAN;
      case INT32, INT64 -> annotation.isSetDATE() ? Type.Simple.DATE : Type.Simple.LONG;
      case INT96 -> Type.Simple.TIMESTAMPTZ;
      case FLOAT -> Type.Simple.FLOAT;
      case DOUBLE -> Type.Simple.DOUBLE;
      case BYTE_ARRAY -> annotation.isSetSTRING() ? Type.Simple.STRING : Type.Simple.BINARY;
      case FIXED_LEN_BYTE_ARRAY -> annotation.isSetUUID() ? Type.Simple.UUID : null;
    };
  }

  boolean isTyped(int row) {
    return typed != null && !typed.isNullAt(row);
  }

  byte @Nullable [] untyped(int row) {
    return untyped == null ? null : untyped.getBinary(row);
  }

  private boolean isMissing(int row) {
    return !isTyped(row) && (untyped == null || untyped.isNullAt(row));
  }

  void appendTo(VariantBuilder out, int row, byte[] metadata) {
    if (isMissing(row)) {
      out.appendNull();
    } else if (typed == null || typed.isNullAt(row)) {
      out.appendVariant(new Variant(untyped(row), metadata));
    } else if (type.kind() == Type.Kind.STRUCT) {
      appendObject(out, row, metadata);
    } else if (type.kind() == Type.Kind.LIST) {
      appendArray(out, typed.getLong(row), metadata);
    } else {
      appendScalar(out, typed, row);
    }
  }

  private void appendObject(VariantBuilder out, int row, byte[] metadata) {
    int start = out.getWritePos();
    ArrayList<FieldEntry> entries = new ArrayList<>();
    inside.forEach(
        (key, field) -> {
          if (!field.isMissing(row)) {
            entries.add(new FieldEntry(key, out.addKey(key), out.getWritePos() - start));
            field.appendTo(out, row, metadata);
          }
        });
    byte[] rest = untyped(row);
    if (rest != null) {
      Variant object = new Variant(rest, metadata);
      for (int i = 0; i < object.objectSize(); i++) {
        Variant.ObjectField field = object.getFieldAtIndex(i);
        verify(!inside.containsKey(field.key), "a variant has a field both shredded and not");
        entries.add(new FieldEntry(field.key, out.addKey(field.key), out.getWritePos() - start));
        out.appendVariant(field.value);
      }
    }
    out.finishWritingObject(start, entries);
  }

  private void appendArray(VariantBuilder out, long span, byte[] metadata) {
    ShreddedValue element = inside.values().iterator().next();
    int start = out.getWritePos();
    ArrayList<Integer> offsets = new ArrayList<>();
    for (int i = 0; i < Slots.length(span); i++) {
      offsets.add(out.getWritePos() - start);
      element.appendTo(out, Slots.offset(span) + i, metadata);
    }
    out.finishWritingArray(start, offsets);
  }

  private void appendScalar(VariantBuilder out, ValueVector from, int row) {
    switch (type.kind()) {
      case BOOLEAN -> out.appendBoolean(from.getBoolean(row));
      case FLOAT -> out.appendFloat(from.getFloat(row));
      case DOUBLE -> out.appendDouble(from.getDouble(row));
      case DATE -> out.appendDate(from.getInt(row));
      case TIMESTAMP -> out.appendTimestampNtz(from.getLong(row));
      case TIMESTAMPTZ -> out.appendTimestamp(from.getLong(row));
      case STRING -> out.appendString(String.valueOf(from.getUTF8String(row)));
      case UUID -> out.appendUuid(UUID.fromString(String.valueOf(from.getUTF8String(row))));
      case BINARY -> out.appendBinary(from.getBinary(row));
      case DECIMAL -> {
        Type.Decimal digits = (Type.Decimal) type;
        Decimal decimal = from.getDecimal(row, digits.precision(), digits.scale());
        out.appendDecimal(requireNonNull(decimal).toJavaBigDecimal());
      }
      default -> out.appendLong(from.getLong(row));
    }
  }
}
