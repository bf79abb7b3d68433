package io.serac.core.codec;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.base.Preconditions;
import io.serac.core.transform.PartitionText;
import io.serac.core.transform.Transform;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The spec's JSON form of single values, in which schemas hold their defaults. */
final class ValueJson {
  private ValueJson() {}

  static @Nullable Object read(Type type, Json json) {
    if (json.isAbsent()) {
      return null;
    }
    List<Field> inner = type.fields();
    return switch (type.kind()) {
      case BOOLEAN -> json.asBoolean();
      case INT -> json.asInt();
      case LONG -> json.asLong();
      case FLOAT -> (float) json.asDouble();
      case DOUBLE -> json.asDouble();
      case STRUCT -> readStruct(inner, json);
      case LIST -> readList(inner.get(0), json);
      case MAP -> readMap(inner.get(0), inner.get(1), json);
      default -> json.parsed("a value of type " + type, text -> parse(type, text));
    };
  }

  private static Map<Integer, @Nullable Object> readStruct(List<Field> fields, Json json) {
    Map<String, Json> members = json.members();
    Map<Integer, @Nullable Object> values = new LinkedHashMap<>();
    for (Field field : fields) {
      Json member = members.get(Integer.toString(field.id()));
      if (member != null) {
        values.put(field.id(), read(field.type(), member));
      }
    }
    return values;
  }

  private static List<@Nullable Object> readList(Field element, Json json) {
    List<@Nullable Object> values = new ArrayList<>();
    json.elements().forEach(each -> values.add(read(element.type(), each)));
    return values;
  }

  private static Map<Object, @Nullable Object> readMap(Field key, Field value, Json json) {
    List<@Nullable Object> keys = readList(key, json.take("keys"));
    List<@Nullable Object> values = readList(value, json.take("values"));
    if (keys.size() != values.size() || keys.contains(null)) {
      throw json.fault("does not have a key for each value");
    }
    Map<Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      map.put(keys.get(i), values.get(i));
    }
    return map;
  }

  private static Object parse(Type type, String text) {
    return switch (type.kind()) {
      case DECIMAL -> parseDecimal((Type.Decimal) type, text);
      case DATE -> Math.toIntExact(LocalDate.parse(text).toEpochDay());
      case TIME -> LocalTime.parse(text).toNanoOfDay() / 1000;
      case TIMESTAMP -> ticks(LocalDateTime.parse(text).toInstant(ZoneOffset.UTC), 6);
      case TIMESTAMP_NS -> ticks(LocalDateTime.parse(text).toInstant(ZoneOffset.UTC), 9);
      case TIMESTAMPTZ -> ticks(OffsetDateTime.parse(text).toInstant(), 6);
      case TIMESTAMPTZ_NS -> ticks(OffsetDateTime.parse(text).toInstant(), 9);
      case STRING -> Bytes.utf8(text);
      case UUID -> Values.fromUuid(UUID.fromString(text));
      case FIXED, BINARY -> Bytes.wrap(HexFormat.of().parseHex(text));
      default -> throw new IllegalArgumentException(type + " can only default to null");
    };
  }

  private static BigDecimal parseDecimal(Type.Decimal type, String text) {
    // Parsing takes time in the square of the digits.
    Preconditions.checkArgument(text.length() <= 1000);
    BigDecimal value = new BigDecimal(text);
    // Rescaling 1E+999999999 would take all the memory there is.
    Preconditions.checkArgument(Math.abs((long) value.scale() - type.scale()) <= 100);
    return value.setScale(type.scale());
  }

  private static long ticks(Instant time, int fractionDigits) {
    return BigDecimal.valueOf(time.getEpochSecond())
        .add(BigDecimal.valueOf(time.getNano(), 9))
        .movePointRight(fractionDigits)
        .longValueExact();
  }

  static void write(Type type, @Nullable Object value, JsonGenerator out) throws IOException {
    if (value == null) {
      out.writeNull();
      return;
    }
    List<Field> inner = type.fields();
    switch (type.kind()) {
      case BOOLEAN, INT, LONG, FLOAT, DOUBLE -> out.writeObject(Values.promote(value, type));
      case TIME ->
          out.writeString(
              DateTimeFormatter.ISO_LOCAL_TIME.format(
                  LocalTime.MIDNIGHT.plus((Long) value, ChronoUnit.MICROS)));
      case FIXED, BINARY -> out.writeString(HexFormat.of().formatHex(((Bytes) value).array()));
      case STRUCT -> writeStruct(inner, (Map<?, ?>) value, out);
      case LIST -> writeList(inner.get(0), (List<?>) value, out);
      case MAP -> {
        out.writeStartObject();
        out.writeFieldName("keys");
        writeList(inner.get(0), ((Map<?, ?>) value).keySet(), out);
        out.writeFieldName("values");
        writeList(inner.get(1), ((Map<?, ?>) value).values(), out);
        out.writeEndObject();
      }
      default ->
          out.writeString(
              PartitionText.of(new Transform.Identity(), type, Values.promote(value, type)));
    }
  }

  private static void writeStruct(List<Field> fields, Map<?, ?> byId, JsonGenerator out)
      throws IOException {
    out.writeStartObject();
    for (Field field : fields) {
      if (byId.containsKey(field.id())) {
        out.writeFieldName(Integer.toString(field.id()));
        write(field.type(), byId.get(field.id()), out);
      }
    }
    out.writeEndObject();
  }

  private static void writeList(Field element, Collection<?> values, JsonGenerator out)
      throws IOException {
    out.writeStartArray();
    for (Object value : values) {
      write(element.type(), value, out);
    }
    out.writeEndArray();
  }
}
