package io.serac.core.codec;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.collect.Maps;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Schemas and types as JSON. */
public final class SchemaJson {
  private static final Pattern DECIMAL =
      pattern("decimal\\s*\\(\\s*(\\d{1,9})\\s*,\\s*(-?\\d{1,9})\\s*\\)");
  private static final Pattern FIXED = pattern("fixed\\s*\\[\\s*(\\d{1,9})\\s*]");
  private static final Pattern GEOMETRY = pattern("geometry\\s*(?:\\((.+)\\))?");
  private static final Pattern GEOGRAPHY =
      pattern("geography\\s*(?:\\((.+?)(?:,\\s*(\\w+)\\s*)?\\))?");
  private static final Map<String, Type.Simple> SIMPLE =
      Maps.uniqueIndex(List.of(Type.Simple.values()), Type.Simple::toString);

  private final UnknownMembers unknown;
  private final String owner;

  private SchemaJson(UnknownMembers unknown, int schemaId) {
    this.unknown = unknown;
    this.owner = unknown.ownerOf(schemaId);
  }

  public static Schema read(String json) {
    Json.Source source =
        new Json.Source(
            "the schema",
            fault -> ErrorCode.INVALID_SCHEMA.error("Cannot read the schema: %s.", fault));
    return read(Json.parse(source, Bytes.utf8(json).array()), new UnknownMembers(new HashMap<>()));
  }

  public static String write(Schema schema) {
    return Json.writeText(out -> write(schema, UnknownMembers.NONE, out));
  }

  static Schema read(Json json, UnknownMembers unknown) {
    int id = json.take("schema-id").optional(Json::asInt).orElse(0);
    SchemaJson reader = new SchemaJson(unknown, id);
    json.take("type");
    Type.Struct struct = reader.readStruct(json, 1);
    List<Integer> identifiers = json.take("identifier-field-ids").each(Json::asInt);
    unknown.keep(reader.owner, json);
    try {
      return new Schema(id, struct, new LinkedHashSet<>(identifiers));
    } catch (SeracException e) {
      throw json.fault("is not valid (" + e.getMessage() + ")");
    }
  }

  private Type.Struct readStruct(Json json, int level) {
    return new Type.Struct(
        json.take("fields").elements().stream().map(field -> readField(field, level)).toList());
  }

  private Field readField(Json json, int level) {
    int id = json.take("id").asInt();
    Type type = readType(json.take("type"), id, level);
    Field field =
        new Field(
            id,
            json.take("name").asText(),
            type,
            json.take("required").asBoolean(),
            json.take("doc").orNull(Json::asText),
            ValueJson.read(type, json.take("initial-default")),
            ValueJson.read(type, json.take("write-default")));
    unknown.keep(owner + " field " + id, json);
    return field;
  }

  private Type readType(Json json, int fieldId, int level) {
    Schema.checkDepth(level);
    if (json.isText()) {
      return readPrimitive(json);
    }
    Json kind = json.take("type");
    Type type =
        switch (kind.asText()) {
          case "struct" -> readStruct(json, level + 1);
          case "list" -> new Type.ListOf(readPart(json, "element", level + 1));
          case "map" ->
              new Type.MapOf(readPart(json, "key", level + 1), readPart(json, "value", level + 1));
          default -> throw unsupported(kind);
        };
    unknown.keep(owner + " type " + fieldId, json);
    return type;
  }

  /** A list's element, or a map's key or value. */
  private Field readPart(Json json, String name, int level) {
    int id = json.take(name + "-id").asInt();
    boolean required = name.equals("key") || json.take(name + "-required").asBoolean();
    return new Field(id, name, readType(json.take(name), id, level), required);
  }

  private static Type readPrimitive(Json json) {
    String text = json.asText().strip();
    Type simple = SIMPLE.get(text.toLowerCase(Locale.ROOT));
    if (simple != null) {
      return simple;
    }
    Matcher match = DECIMAL.matcher(text);
    if (match.matches()) {
      return new Type.Decimal(Integer.parseInt(match.group(1)), Integer.parseInt(match.group(2)));
    } else if (match.usePattern(FIXED).matches()) {
      return new Type.Fixed(Integer.parseInt(match.group(1)));
    } else if (match.usePattern(GEOMETRY).matches()) {
      return new Type.Geometry(crsOf(match));
    } else if (match.usePattern(GEOGRAPHY).matches()) {
      String algorithm = requireNonNullElse(match.group(2), Type.Geography.DEFAULT_ALGORITHM);
      return new Type.Geography(crsOf(match), algorithm.toLowerCase(Locale.ROOT));
    }
    throw unsupported(json);
  }

  private static String crsOf(Matcher match) {
    return requireNonNullElse(match.group(1), Type.Geometry.DEFAULT_CRS).strip();
  }

  private static Pattern pattern(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
  }

  private static SeracException unsupported(Json type) {
    return ErrorCode.UNSUPPORTED_TYPE.error(
        "In %s, %s is '%s', a type that Serac does not know. Use the engine that wrote it.",
        type.sourceName(), type, type.asText());
  }

  static void write(Schema schema, UnknownMembers unknown, JsonGenerator out) throws IOException {
    SchemaJson writer = new SchemaJson(unknown, schema.id());
    out.writeStartObject();
    out.writeStringField("type", "struct");
    out.writeNumberField("schema-id", schema.id());
    if (!schema.identifierIds().isEmpty()) {
      out.writeObjectField("identifier-field-ids", schema.identifierIds());
    }
    writer.writeFields(schema.columns(), out);
    unknown.endObject(writer.owner, out);
  }

  private void writeFields(List<Field> fields, JsonGenerator out) throws IOException {
    out.writeArrayFieldStart("fields");
    for (Field field : fields) {
      out.writeStartObject();
      out.writeNumberField("id", field.id());
      out.writeStringField("name", field.name());
      out.writeBooleanField("required", field.required());
      writeType("type", field, out);
      if (field.doc() != null) {
        out.writeStringField("doc", field.doc());
      }
      writeDefault("initial-default", field.type(), field.initialDefault(), out);
      writeDefault("write-default", field.type(), field.writeDefault(), out);
      unknown.endObject(owner + " field " + field.id(), out);
    }
    out.writeEndArray();
  }

  private static void writeDefault(
      String name, Type type, @Nullable Object value, JsonGenerator out) throws IOException {
    if (value != null) {
      out.writeFieldName(name);
      ValueJson.write(type, value, out);
    }
  }

  private void writeType(String name, Field field, JsonGenerator out) throws IOException {
    Type type = field.type();
    if (!type.isNested()) {
      out.writeStringField(name, type.toString());
      return;
    }
    out.writeObjectFieldStart(name);
    out.writeStringField("type", type.kind().name().toLowerCase(Locale.ROOT));
    if (type instanceof Type.ListOf list) {
      writePart("element", list.element(), out);
    } else if (type instanceof Type.MapOf map) {
      writePart("key", map.key(), out);
      writePart("value", map.value(), out);
    } else {
      writeFields(type.fields(), out);
    }
    unknown.endObject(owner + " type " + field.id(), out);
  }

  private void writePart(String name, Field part, JsonGenerator out) throws IOException {
    out.writeNumberField(name + "-id", part.id());
    writeType(name, part, out);
    if (!name.equals("key")) {
      out.writeBooleanField(name + "-required", part.required());
    }
  }
}
