package io.serac.core.codec;

import com.google.common.collect.Lists;
import io.serac.core.metadata.Partition;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Reads the partition of each entry in one manifest, as the table's present types. */
final class PartitionDecoder {
  private final List<AvroShape> parts;
  private final List<Field> fields;

  /** For each of the file's fields, its place in the spec, or -1. */
  private final int[] places;

  private final boolean fixedHasLength;
  private Partition previous;

  PartitionDecoder(
      List<AvroShape> parts, int specId, Type.Struct partitionType, boolean fixedHasLength) {
    this.parts = parts;
    this.fixedHasLength = fixedHasLength;
    this.fields = partitionType.fields();
    this.places = parts.stream().mapToInt(part -> placeOf(partitionType, part)).toArray();
    if (places.length == fields.size() && Arrays.stream(places).anyMatch(place -> place < 0)) {
      // Format 1 did not promise that a manifest's ids are those of its spec.
      Arrays.setAll(places, place -> place);
    }
    this.previous = Partition.of(specId, new Object[fields.size()]);
  }

  private static int placeOf(Type.Struct type, AvroShape part) {
    return Lists.transform(type.fields(), Field::id).indexOf(part.fieldId());
  }

  /** The partition that was read last; before the first, one of nulls. */
  Partition last() {
    return previous;
  }

  void read(AvroInput in) throws IOException {
    if (places.length == 0) {
      return;
    }
    @Nullable Object[] values = new Object[fields.size()];
    for (int i = 0; i < places.length; i++) {
      AvroShape part = parts.get(i);
      if (!in.isPresent(part)) {
        continue;
      }
      if (places[i] < 0) {
        in.skip(part);
      } else {
        Type type = fields.get(places[i]).type();
        values[places[i]] = convert(read(in, part.avro()), part.avro(), type);
      }
    }
    // Neighbours mostly share a partition, and then share one object.
    if (!previous.values().equals(Arrays.asList(values))) {
      previous = Partition.of(previous.specId(), values);
    }
  }

  private Object read(AvroInput in, Schema avro) throws IOException {
    boolean isPlainFixed =
        avro.getType() == Schema.Type.FIXED && avro.getProp("logicalType") == null;
    if (fixedHasLength && isPlainFixed && in.readSize() != avro.getFixedSize()) {
      throw new IOException("a fixed value has another length");
    }
    return switch (avro.getType()) {
      case BOOLEAN -> in.readBoolean();
      case INT -> in.readInt();
      case LONG -> in.readLong();
      case FLOAT -> in.readFloat();
      case DOUBLE -> in.readDouble();
      case STRING, BYTES -> in.readBytes();
      case FIXED -> in.readFixed(avro.getFixedSize());
      default -> throw new IOException("a partition value has the Avro type " + avro);
    };
  }

  private static Object convert(Object stored, Schema avro, Type type) {
    return switch (type.kind()) {
      case UNKNOWN ->
          avro.getLogicalType() instanceof org.apache.avro.LogicalTypes.Decimal decimal
              ? decimal(stored, decimal.getScale())
              : stored;
      case DECIMAL -> decimal(stored, ((Type.Decimal) type).scale());
      case UUID ->
          avro.getType() == Schema.Type.STRING
              ? Values.fromUuid(UUID.fromString(stored.toString()))
              : (Bytes) stored;
      // The casts refuse a file whose type is not the table's.
      case STRING, FIXED, BINARY -> (Bytes) stored;
      case BOOLEAN -> (Boolean) stored;
      case INT, DATE ->
          stored instanceof Long wide ? (Object) Math.toIntExact(wide) : (Integer) stored;
      case FLOAT -> ((Number) stored).floatValue();
      case DOUBLE -> (Double) Values.promote(stored, type);
      default -> (Long) Values.promote(stored, type);
    };
  }

  private static BigDecimal decimal(Object stored, int scale) {
    return new BigDecimal(new BigInteger(((Bytes) stored).array()), scale);
  }
}
