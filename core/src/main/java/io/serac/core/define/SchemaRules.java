package io.serac.core.define;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.serac.core.error.ErrorCode;
import io.serac.core.type.Field;
import io.serac.core.type.ReservedFields;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** What every new or changed field must be. What another engine left in a table is let be. */
final class SchemaRules {
  private static final Set<String> METADATA_COLUMNS =
      Set.of(
          ReservedFields.FILE.name(),
          ReservedFields.POSITION.name(),
          ReservedFields.DELETED.name(),
          ReservedFields.SPEC_ID.name(),
          ReservedFields.PARTITION_NAME,
          ReservedFields.ROW_ID.name(),
          ReservedFields.LAST_UPDATED.name());

  private SchemaRules() {}

  static void check(Revision revision) {
    Schema schema = revision.schema;
    // Properties and other engines know a field by its dotted name, so that must be unique.
    Multiset<String> names = HashMultiset.create();
    schema.allFields().forEach(field -> names.add(lowerCase(schema.nameOf(field.id()))));
    for (Field field : schema.allFields()) {
      String name = schema.nameOf(field.id());
      Optional<Field> old = revision.before.find(field.id());
      if (old.isEmpty() || !revision.before.nameOf(field.id()).equals(name)) {
        checkName(field, name, names);
      }
      if (!old.equals(Optional.of(field))) {
        checkType(field, name, revision.formatVersion);
        checkDefault(field, name, revision.formatVersion);
      }
    }
    Partitioning.checkNames(revision);
  }

  private static void checkName(Field field, String name, Multiset<String> names) {
    if (field.name().isEmpty()) {
      throw ErrorCode.INVALID_SCHEMA.error("A column's name cannot be empty.");
    }
    if (METADATA_COLUMNS.contains(lowerCase(name))) {
      throw ErrorCode.INVALID_SCHEMA.error(
          "%s is the name of a metadata column. Choose another.", name);
    }
    if (names.count(lowerCase(name)) > 1) {
      throw ErrorCode.INVALID_SCHEMA.error(
          "Two columns would be named %s, letter case aside. Choose another name.", name);
    }
  }

  private static void checkType(Field field, String name, int formatVersion) {
    Type type = field.type();
    if (type.sinceVersion() > formatVersion) {
      throw ErrorCode.UNSUPPORTED_TYPE.error(
          "Column %s has the type %s, which format version %d lacks. Cast it to another type, or"
              + " set the table property 'format-version' = '%d'.",
          name, type, formatVersion, type.sinceVersion());
    }
    if (type.kind() == Type.Kind.UNKNOWN && field.required()) {
      throw ErrorCode.INVALID_SCHEMA.error(
          "Column %s has no type and so is always null, but must not be. Give it a type.", name);
    }
    if (type.isNested() && type.fields().isEmpty()) {
      throw ErrorCode.INVALID_SCHEMA.error(
          "Struct %s would have no field, which files cannot store. Give it one, or drop it.",
          name);
    }
  }

  private static void checkDefault(Field field, String name, int formatVersion) {
    Object value = field.writeDefault();
    if (value == null) {
      return;
    }
    if (formatVersion < 3) {
      throw ErrorCode.UNSUPPORTED_FEATURE.error(
          "Column %s has a default, which format version %d lacks. Set the table property"
              + " 'format-version' = '3'.",
          name, formatVersion);
    }
    if (field.type().isFloatingPoint() && !Double.isFinite(((Number) value).doubleValue())) {
      throw ErrorCode.INVALID_VALUE.error(
          "Column %s cannot default to %s, which table metadata cannot hold.", name, value);
    }
  }

  private static String lowerCase(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
