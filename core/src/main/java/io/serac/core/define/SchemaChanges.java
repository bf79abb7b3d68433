package io.serac.core.define;

import com.google.common.collect.Maps;
import io.serac.core.error.ErrorCode;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Changes to columns at any depth. They name fields by id, so a concurrent rename is harmless. */
public final class SchemaChanges {
  private SchemaChanges() {}

  /**
   * Adds a field, whose ids are ignored. Existing rows take its write default.
   *
   * @param structId null for a top-level column
   */
  public static Change add(@Nullable Integer structId, Field field, Position position) {
    Field added = field.withDefaults(field.writeDefault(), field.writeDefault());
    return revision ->
        revision.editFields(
            structId, fields -> fields.add(position.indexIn(fields), revision.withFreshIds(added)));
  }

  public static Change drop(int fieldId) {
    return revision -> revision.editSiblings(fieldId, (fields, index) -> fields.remove(index));
  }

  public static Change rename(int fieldId, String name) {
    return revision ->
        revision.editSiblings(
            fieldId, (fields, index) -> fields.set(index, fields.get(index).withName(name)));
  }

  public static Change move(int fieldId, Position position) {
    return revision ->
        revision.editSiblings(
            fieldId,
            (fields, index) -> {
              Field moved = fields.remove(index);
              fields.add(position.indexIn(fields), moved);
            });
  }

  public static Change promote(int fieldId, Type type) {
    return revision -> revision.edit(fieldId, field -> promoted(revision, field, type));
  }

  public static Change setRequired(int fieldId, boolean required) {
    return revision -> revision.edit(fieldId, field -> field.withRequired(required));
  }

  public static Change setDoc(int fieldId, @Nullable String doc) {
    return revision -> revision.edit(fieldId, field -> field.withDoc(doc));
  }

  /** Sets, or for null drops, the default of future writes. Existing rows keep their values. */
  public static Change setDefault(int fieldId, @Nullable Object value) {
    return revision ->
        revision.edit(
            fieldId,
            field -> field.withDefaults(field.initialDefault(), value).promotedTo(field.type()));
  }

  /**
   * Adds, as optional, the fields of {@code incoming} that the table lacks by name, and widens the
   * types that are wider there. Any other difference is left for the write to cast or refuse.
   */
  public static Alteration unionWith(Type.Struct incoming, boolean caseSensitive) {
    return Alteration.of(
        revision ->
            revision.setColumns(
                union(revision, revision.schema.struct(), incoming, caseSensitive)));
  }

  private static List<Field> union(
      Revision revision, Type own, Type incoming, boolean caseSensitive) {
    Map<Integer, Field> fields = new LinkedHashMap<>(Maps.uniqueIndex(own.fields(), Field::id));
    for (Field other : incoming.fields()) {
      Field united =
          Schema.child(own, other.name(), caseSensitive)
              .map(field -> widened(revision, field, other.type(), caseSensitive))
              .orElseGet(() -> revision.withFreshIds(other.withRequired(false)));
      fields.put(united.id(), united);
    }
    return List.copyOf(fields.values());
  }

  private static Field widened(Revision revision, Field field, Type other, boolean caseSensitive) {
    Type own = field.type();
    if (own.isNested() && own.kind() == other.kind()) {
      return field.withType(own.withFields(union(revision, own, other, caseSensitive)));
    }
    return own.promotesTo(other, revision.formatVersion) ? promoted(revision, field, other) : field;
  }

  private static Field promoted(Revision revision, Field field, Type type) {
    if (field.type().isNested() || !field.type().promotesTo(type, revision.formatVersion)) {
      throw ErrorCode.INVALID_SCHEMA.error(
          "Column %s cannot change from %s to %s in format version %d. Add a new column and copy"
              + " the values.",
          revision.schema.nameOf(field.id()), field.type(), type, revision.formatVersion);
    }
    return field.promotedTo(revision.withIds(type, Type.Simple.UNKNOWN));
  }
}
