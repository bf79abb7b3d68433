package io.serac.spark.avro;

import static com.google.common.base.Verify.verify;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import io.serac.core.error.ErrorCode;
import io.serac.core.type.Type;
import io.serac.core.type.Type.Simple;
import io.serac.spark.stored.StoredField;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Avro's types as a table's. Those that no table writes become what Spark makes of them. */
final class AvroTypes {
  private static final int MAX_TYPES = 200_000;

  private int typeCount;

  private AvroTypes() {}

  static StoredField fromAvro(Schema schema) {
    verify(schema.getType() == Schema.Type.RECORD, "its rows are not records");
    return new AvroTypes().field("", null, schema, 0);
  }

  private StoredField field(String name, @Nullable Integer id, Schema schema, int level) {
    // This also ends a schema that contains itself.
    io.serac.core.type.Schema.checkDepth(level);
    // A record that is used twice at each level doubles the fields with each.
    if (++typeCount > MAX_TYPES) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "An Avro schema has more than %d types. Rewrite the file with fewer columns.", MAX_TYPES);
    }
    int inner = level + 1;
    return switch (schema.getType()) {
      case UNION -> union(name, id, schema, level);
      case RECORD -> {
        Type.Kind kind =
            logicalType(schema).equals("variant") ? Type.Kind.VARIANT : Type.Kind.STRUCT;
        yield StoredField.group(name, id, kind, 0, fields(schema, inner));
      }
      case ARRAY -> {
        Schema element = schema.getElementType();
        if (isMap(schema)) {
          yield StoredField.group(name, id, Type.Kind.MAP, 0, fields(element, inner));
        }
        Integer elementId = number(schema, AvroSchemas.ELEMENT_ID);
        yield StoredField.group(
            name, id, Type.Kind.LIST, 0, List.of(field("element", elementId, element, inner)));
      }
      case MAP -> {
        Schema text = Schema.create(Schema.Type.STRING);
        List<StoredField> parts =
            List.of(
                field("key", number(schema, AvroSchemas.KEY_ID), text, inner),
                field("value", number(schema, AvroSchemas.VALUE_ID), schema.getValueType(), inner));
        yield StoredField.group(name, id, Type.Kind.MAP, 0, parts);
      }
      default -> {
        String declared = (schema.getType().getName() + " " + logicalType(schema)).strip();
        yield new StoredField(name, id, primitive(schema), declared, 0, List.of());
      }
    };
  }

  private List<StoredField> fields(Schema record, int level) {
    return record.getFields().stream()
        .map(each -> field(each.name(), number(each, AvroSchemas.FIELD_ID), each.schema(), level))
        .toList();
  }

  private StoredField union(String name, @Nullable Integer id, Schema union, int level) {
    Schema single = asOneType(union);
    if (single != null) {
      return field(name, id, single, level);
    }
    List<StoredField> members = new ArrayList<>();
    for (Schema branch : valueBranches(union)) {
      members.add(field("member" + members.size(), null, branch, level + 1));
    }
    return StoredField.group(name, id, Type.Kind.STRUCT, 0, members);
  }

  static List<Schema> valueBranches(Schema union) {
    return union.getTypes().stream().filter(each -> each.getType() != Schema.Type.NULL).toList();
  }

  /** The one type that holds all of a union's values. Null if they need a struct of members. */
  static @Nullable Schema asOneType(Schema union) {
    List<Schema> branches = valueBranches(union);
    if (branches.size() <= 1) {
      return Iterables.getFirst(branches, Schema.create(Schema.Type.NULL));
    }
    Set<Schema.Type> types = branches.stream().map(Schema::getType).collect(toSet());
    if (types.equals(Set.of(Schema.Type.INT, Schema.Type.LONG))) {
      return Schema.create(Schema.Type.LONG);
    }
    return types.equals(Set.of(Schema.Type.FLOAT, Schema.Type.DOUBLE))
        ? Schema.create(Schema.Type.DOUBLE)
        : null;
  }

  /** Whether an array stands for a map whose keys need not be strings. */
  static boolean isMap(Schema array) {
    Schema entry = array.getElementType();
    return logicalType(array).equals("map")
        && entry.getType() == Schema.Type.RECORD
        && entry.getFields().size() == 2;
  }

  private static @Nullable Type primitive(Schema schema) {
    String logical = logicalType(schema);
    return switch (schema.getType()) {
      case NULL -> Simple.UNKNOWN;
      case BOOLEAN -> Simple.BOOLEAN;
      case INT -> logical.equals("date") ? Simple.DATE : Simple.INT;
      case LONG -> fromLong(schema);
      case FLOAT -> Simple.FLOAT;
      case DOUBLE -> Simple.DOUBLE;
      case STRING, ENUM -> Simple.STRING;
      case BYTES -> logical.equals("decimal") ? decimal(schema) : Simple.BINARY;
      case FIXED -> {
        if (logical.equals("uuid") && schema.getFixedSize() == 16) {
          yield Simple.UUID;
        }
        yield logical.equals("decimal") ? decimal(schema) : new Type.Fixed(schema.getFixedSize());
      }
      case RECORD, ARRAY, MAP, UNION -> null;
    };
  }

  /** To Avro, a timestamp is an instant unless a table's writer says otherwise. */
  private static Type fromLong(Schema schema) {
    Object isInstant = schema.getObjectProp(AvroSchemas.ADJUST_TO_UTC);
    return switch (logicalType(schema)) {
      case "timestamp-millis", "timestamp-micros" ->
          Objects.equals(isInstant, false) ? Simple.TIMESTAMP : Simple.TIMESTAMPTZ;
      case "local-timestamp-millis", "local-timestamp-micros" -> Simple.TIMESTAMP;
      case "timestamp-nanos" -> {
        if (isInstant == null) {
          yield Simple.LONG;
        }
        yield isInstant.equals(true) ? Simple.TIMESTAMPTZ_NS : Simple.TIMESTAMP_NS;
      }
      default -> Simple.LONG;
    };
  }

  private static @Nullable Type decimal(Schema schema) {
    return StoredField.decimal(
        requireNonNullElse(number(schema, "precision"), 0),
        requireNonNullElse(number(schema, "scale"), 0));
  }

  static String logicalType(Schema schema) {
    return requireNonNullElse(schema.getProp(AvroSchemas.LOGICAL_TYPE), "");
  }

  private static @Nullable Integer number(JsonProperties holder, String property) {
    return holder.getObjectProp(property) instanceof Integer number ? number : null;
  }
}
