package io.serac.spark.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.types.variant.Variant;
import org.apache.spark.types.variant.VariantUtil;
import org.apache.spark.unsafe.types.VariantVal;

/**
 * SHA-256 of a row's values, however they were stored. All NaNs are alike, as are maps and variant
 * objects that differ only in order. The two zeros differ, since a reader can tell them apart.
 */
record RowDigest(Type.Struct row) {
  private static final HashFunction SHA = Hashing.sha256();

  byte[] of(InternalRow values) {
    Hasher out = SHA.newHasher();
    addFields(out, row, values);
    return out.hash().asBytes();
  }

  private static void addFields(Hasher out, Type struct, InternalRow values) {
    List<Field> fields = struct.fields();
    for (int i = 0; i < fields.size(); i++) {
      add(out, fields.get(i).type(), values, i);
    }
  }

  private static Hasher add(Hasher out, Type type, SpecializedGetters from, int at) {
    if (from.isNullAt(at)) {
      return out.putBoolean(false);
    }
    out.putBoolean(true);
    return switch (type.kind()) {
      case UNKNOWN -> out;
      case BOOLEAN -> out.putBoolean(from.getBoolean(at));
      case INT, DATE -> out.putInt(from.getInt(at));
      case LONG, TIME, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS ->
          out.putLong(from.getLong(at));
      case FLOAT -> out.putInt(Float.floatToIntBits(from.getFloat(at)));
      case DOUBLE -> out.putLong(Double.doubleToLongBits(from.getDouble(at)));
      case DECIMAL -> {
        Type.Decimal decimal = (Type.Decimal) type;
        BigDecimal value =
            from.getDecimal(at, decimal.precision(), decimal.scale()).toJavaBigDecimal();
        yield addBytes(out, value.setScale(decimal.scale()).unscaledValue().toByteArray());
      }
      case STRING, UUID -> addBytes(out, from.getUTF8String(at).getBytes());
      case FIXED, BINARY, GEOMETRY, GEOGRAPHY -> addBytes(out, from.getBinary(at));
      case VARIANT -> {
        VariantVal value = from.getVariant(at);
        addVariant(out, new Variant(value.getValue(), value.getMetadata()));
        yield out;
      }
      case STRUCT -> {
        addFields(out, type, from.getStruct(at, type.fields().size()));
        yield out;
      }
      case LIST -> addList(out, type.fields().get(0).type(), from.getArray(at));
      case MAP -> addMap(out, type.fields(), from.getMap(at));
    };
  }

  private static Hasher addBytes(Hasher out, byte[] bytes) {
    return out.putInt(bytes.length).putBytes(bytes);
  }

  private static Hasher addList(Hasher out, Type element, ArrayData list) {
    out.putInt(list.numElements());
    for (int i = 0; i < list.numElements(); i++) {
      add(out, element, list, i);
    }
    return out;
  }

  private static Hasher addMap(Hasher out, List<Field> fields, MapData map) {
    byte[][] entries = new byte[map.numElements()][];
    for (int i = 0; i < entries.length; i++) {
      Hasher key = add(SHA.newHasher(), fields.get(0).type(), map.keyArray(), i);
      entries[i] = add(key, fields.get(1).type(), map.valueArray(), i).hash().asBytes();
    }
    out.putInt(entries.length);
    Stream.of(entries).sorted(Arrays::compare).forEach(out::putBytes);
    return out;
  }

  /** By value: shredding a variant, or undoing that, changes its bytes. */
  private static void addVariant(Hasher out, Variant value) {
    VariantUtil.Type type = value.getType();
    addBytes(out, type.name().getBytes(UTF_8));
    if (type == VariantUtil.Type.OBJECT) {
      out.putInt(value.objectSize());
      IntStream.range(0, value.objectSize())
          .mapToObj(value::getFieldAtIndex)
          .sorted(Comparator.comparing(field -> field.key))
          .forEach(field -> addVariant(addBytes(out, field.key.getBytes(UTF_8)), field.value));
    } else if (type == VariantUtil.Type.ARRAY) {
      out.putInt(value.arraySize());
      IntStream.range(0, value.arraySize())
          .forEach(i -> addVariant(out, value.getElementAtIndex(i)));
    } else {
      addBytes(out, value.toJson(ZoneOffset.UTC).getBytes(UTF_8));
    }
  }
}
