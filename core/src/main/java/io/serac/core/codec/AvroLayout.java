package io.serac.core.codec;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.ContentFile.UnknownField;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/**
 * The records of a manifest or manifest list that is being written.
 *
 * @param outer the declarations of the fields that other writers added to the top-level record
 * @param inner likewise for {@code data_file}
 */
record AvroLayout(
    SpecField.Owner root,
    int formatVersion,
    Type.Struct partitionType,
    List<String> outer,
    List<String> inner) {
  private static final LoadingCache<AvroLayout, String> SCHEMAS =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(256).build(AvroLayout::declare);

  /**
   * The declarations of these fields. Of two that share a name or id, only the first can be kept.
   */
  static List<String> declarations(Stream<UnknownField> fields) {
    Set<Object> taken = new HashSet<>();
    List<String> kept = new ArrayList<>();
    for (String declaration : fields.map(UnknownField::declaration).distinct().toList()) {
      Schema.Field field = parse(declaration);
      Object id = field.getObjectProp(AvroShape.FIELD_ID);
      if (taken.add(field.name()) && (id == null || taken.add(id))) {
        kept.add(declaration);
      }
    }
    return kept;
  }

  static Schema optional(Schema type) {
    return Schema.createUnion(Schema.create(Schema.Type.NULL), type);
  }

  String schemaText() {
    return SCHEMAS.get(this);
  }

  private String declare() {
    return record(root == SpecField.Owner.ENTRY ? "manifest_entry" : "manifest_file", root)
        .toString();
  }

  private Schema record(String name, SpecField.Owner owner) {
    List<Schema.Field> fields = new ArrayList<>();
    for (SpecField spec : owner.written(formatVersion)) {
      Field field = spec.declared(formatVersion);
      Schema type =
          switch (spec) {
            case DATA_FILE -> record("r" + field.id(), spec.inside());
            case PARTITION -> record("r" + field.id(), partitionType.fields());
            case SUMMARIES -> list(field.type(), record("r508", spec.inside()));
            default -> typeOf(field);
          };
      fields.add(field(field, field.name(), type));
    }
    if (owner != SpecField.Owner.SUMMARY) {
      for (String declaration : owner == root ? outer : inner) {
        Schema.Field field = parse(declaration);
        fields.add(new Schema.Field(field, field.schema()));
      }
    }
    return Schema.createRecord(name, null, null, false, fields);
  }

  private static Schema.Field parse(String declaration) {
    return AvroShape.parse(declaration).getFields().get(0);
  }

  private static Schema record(String name, List<Field> fields) {
    Set<String> taken = new HashSet<>();
    List<Schema.Field> declared = new ArrayList<>();
    for (Field field : fields) {
      String valid = validName(field.name());
      while (!taken.add(valid)) {
        valid += "_" + field.id();
      }
      declared.add(field(field, valid, typeOf(field)));
    }
    return Schema.createRecord(name, null, null, false, declared);
  }

  /** Avro allows only ASCII letters, digits and underscores, and no digit first. */
  private static String validName(String name) {
    StringBuilder valid = new StringBuilder();
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      boolean isAllowed = c < 128 && (c == '_' || Character.isLetterOrDigit(c));
      valid.append(isAllowed ? String.valueOf(c) : String.format(Locale.ROOT, "_x%X", (int) c));
    }
    return name.isEmpty() || Character.isDigit(valid.charAt(0)) ? "_" + valid : valid.toString();
  }

  private static Schema.Field field(Field field, String name, Schema type) {
    Schema.Field declared =
        field.required()
            ? new Schema.Field(name, type)
            : new Schema.Field(name, optional(type), null, JsonProperties.NULL_VALUE);
    declared.addProp(AvroShape.FIELD_ID, field.id());
    if (!name.equals(field.name())) {
      declared.addProp("iceberg-field-name", field.name());
    }
    return declared;
  }

  private static Schema typeOf(Field field) {
    Type type = field.type();
    String name = "fixed_" + field.id();
    return switch (type.kind()) {
      case BOOLEAN, INT, LONG, FLOAT, DOUBLE, STRING ->
          Schema.create(Schema.Type.valueOf(type.kind().name()));
      // Iceberg 1.12 reads a length before a fixed value, so only as bytes can all readers read it.
      case BINARY, FIXED -> Schema.create(Schema.Type.BYTES);
      case DATE -> logical("date", Schema.create(Schema.Type.INT));
      case TIME -> logical("time-micros", Schema.create(Schema.Type.LONG));
      case TIMESTAMP, TIMESTAMPTZ -> timestamp("micros", type == Type.Simple.TIMESTAMPTZ);
      case TIMESTAMP_NS, TIMESTAMPTZ_NS -> timestamp("nanos", type == Type.Simple.TIMESTAMPTZ_NS);
      case UUID -> logical("uuid", Schema.createFixed(name, null, null, 16));
      case DECIMAL -> {
        Type.Decimal decimal = (Type.Decimal) type;
        yield LogicalTypes.decimal(decimal.precision(), decimal.scale())
            .addToSchema(Schema.createFixed(name, null, null, decimal.byteWidth()));
      }
      case LIST -> list(type, typeOf(type.fields().get(0)));
      case MAP -> {
        List<Field> pair = type.fields();
        yield logical(
            "map",
            Schema.createArray(record("k" + pair.get(0).id() + "_v" + pair.get(1).id(), pair)));
      }
      case UNKNOWN, VARIANT, GEOMETRY, GEOGRAPHY, STRUCT ->
          throw ErrorCode.INVALID_PARTITIONING.error(
              "Partition field %s cannot have the type %s.", field.name(), type);
    };
  }

  private static Schema list(Type list, Schema element) {
    Schema array = Schema.createArray(element);
    array.addProp("element-id", list.fields().get(0).id());
    return array;
  }

  private static Schema timestamp(String unit, boolean isUtc) {
    Schema type = logical("timestamp-" + unit, Schema.create(Schema.Type.LONG));
    type.addProp("adjust-to-utc", isUtc);
    return type;
  }

  private static Schema logical(String name, Schema type) {
    type.addProp("logicalType", name);
    return type;
  }
}
