package io.serac.spark.avro;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.spark.stored.WrittenField;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** A table's types as Avro's, by the specification. */
final class AvroSchemas {
  static final String LOGICAL_TYPE = "logicalType";
  static final String FIELD_ID = "field-id";
  static final String ELEMENT_ID = "element-id";
  static final String KEY_ID = "key-id";
  static final String VALUE_ID = "value-id";
  static final String ADJUST_TO_UTC = "adjust-to-utc";

  private static final CharMatcher NAME_PART =
      CharMatcher.forPredicate(Character::isLetterOrDigit).and(CharMatcher.ascii());

  private AvroSchemas() {}

  /** The schema of a field's values that are not null. Ids keep the names of types apart. */
  static Schema of(WrittenField written) {
    Type type = written.field().type();
    int id = written.field().id();
    List<WrittenField> inner = written.children();
    return switch (type.kind()) {
      case BOOLEAN, INT, LONG, FLOAT, DOUBLE, STRING ->
          Schema.create(Schema.Type.valueOf(type.kind().name()));
      case BINARY, GEOMETRY, GEOGRAPHY -> Schema.create(Schema.Type.BYTES);
      case DATE -> with(Schema.create(Schema.Type.INT), LOGICAL_TYPE, "date");
      case TIME -> with(Schema.create(Schema.Type.LONG), LOGICAL_TYPE, "time-micros");
      case TIMESTAMP -> timestamp("micros", false);
      case TIMESTAMPTZ -> timestamp("micros", true);
      case TIMESTAMP_NS -> timestamp("nanos", false);
      case TIMESTAMPTZ_NS -> timestamp("nanos", true);
      case UUID -> with(fixed(id, 16), LOGICAL_TYPE, "uuid");
      case FIXED -> fixed(id, ((Type.Fixed) type).length());
      case DECIMAL -> {
        Type.Decimal decimal = (Type.Decimal) type;
        Schema digits = with(fixed(id, decimal.byteWidth()), LOGICAL_TYPE, "decimal");
        yield with(with(digits, "precision", decimal.precision()), "scale", decimal.scale());
      }
      case VARIANT -> {
        List<Schema.Field> parts =
            Stream.of("metadata", "value")
                .map(name -> new Schema.Field(name, Schema.create(Schema.Type.BYTES)))
                .toList();
        yield with(
            Schema.createRecord("r" + id, null, null, false, parts), LOGICAL_TYPE, "variant");
      }
      case STRUCT -> record(id, inner);
      case LIST ->
          with(Schema.createArray(orNull(inner.get(0))), ELEMENT_ID, inner.get(0).field().id());
      case MAP -> {
        if (inner.get(0).kind() != Type.Kind.STRING) {
          yield with(Schema.createArray(record(id, inner)), LOGICAL_TYPE, "map");
        }
        Schema map =
            with(Schema.createMap(orNull(inner.get(1))), KEY_ID, inner.get(0).field().id());
        yield with(map, VALUE_ID, inner.get(1).field().id());
      }
      case UNKNOWN -> Schema.create(Schema.Type.NULL);
    };
  }

  private static Schema timestamp(String unit, boolean isInstant) {
    Schema number = with(Schema.create(Schema.Type.LONG), LOGICAL_TYPE, "timestamp-" + unit);
    return with(number, ADJUST_TO_UTC, isInstant);
  }

  private static Schema fixed(int id, int size) {
    return Schema.createFixed("f" + id, null, null, size);
  }

  private static Schema record(int id, List<WrittenField> fields) {
    Set<String> taken = new HashSet<>();
    List<Schema.Field> declared = new ArrayList<>();
    for (WrittenField written : fields) {
      Field field = written.field();
      String name = legal(field.name());
      while (!taken.add(name)) {
        name += "_";
      }
      Object fallback = defaultOf(field);
      if (fallback == null && !field.required()) {
        fallback = JsonProperties.NULL_VALUE;
      }
      declared.add(
          with(new Schema.Field(name, orNull(written), null, fallback), FIELD_ID, field.id()));
    }
    return Schema.createRecord("r" + id, null, null, false, declared);
  }

  /** Fields are found by their ids, so a name need only be one that Avro accepts. */
  private static String legal(String name) {
    String word = NAME_PART.negate().replaceFrom(name, '_');
    return word.isEmpty() || Character.isDigit(word.charAt(0)) ? "_" + word : word;
  }

  private static Schema orNull(WrittenField written) {
    if (written.field().required()) {
      return of(written);
    }
    List<Schema> branches = new ArrayList<>(List.of(of(written)));
    branches.add(nullBranch(written.field()), Schema.create(Schema.Type.NULL));
    return Schema.createUnion(branches);
  }

  /** Avro wants the branch of a field's default to come first. */
  static int nullBranch(Field optional) {
    return defaultOf(optional) == null ? 0 : 1;
  }

  /** The initial default as Avro spells one, where it has a spelling. */
  private static @Nullable Object defaultOf(Field field) {
    Object value = field.type().isNested() ? null : field.initialDefault();
    if (value instanceof BigDecimal decimal) {
      byte[] digits = new byte[((Type.Decimal) field.type()).byteWidth()];
      return new String(WrittenField.padded(decimal.unscaledValue(), digits), ISO_8859_1);
    } else if (value instanceof Bytes bytes) {
      return new String(bytes.array(), field.type() == Type.Simple.STRING ? UTF_8 : ISO_8859_1);
    }
    return value instanceof Number number && !Double.isFinite(number.doubleValue()) ? null : value;
  }

  private static <T extends JsonProperties> T with(T target, String property, Object value) {
    target.addProp(property, value);
    return target;
  }
}
