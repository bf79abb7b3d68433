package io.serac.core.type;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A column, or a part of a nested one. Files know it by its id alone.
 *
 * @param initialDefault its value in files written before it was added, as {@link Values} holds one
 * @param writeDefault its value where a writer gives none
 */
public record Field(
    int id,
    String name,
    Type type,
    boolean required,
    @Nullable String doc,
    @Nullable Object initialDefault,
    @Nullable Object writeDefault)
    implements Serializable {

  public Field(int id, String name, Type type, boolean required) {
    this(id, name, type, required, null, null, null);
  }

  public static Field required(int id, String name, Type type) {
    return new Field(id, name, type, true);
  }

  public static Field optional(int id, String name, Type type) {
    return new Field(id, name, type, false);
  }

  public Field withId(int other) {
    return new Field(other, name, type, required, doc, initialDefault, writeDefault);
  }

  public Field withName(String other) {
    return new Field(id, other, type, required, doc, initialDefault, writeDefault);
  }

  public Field withType(Type other) {
    return new Field(id, name, other, required, doc, initialDefault, writeDefault);
  }

  /** This field under a wider type, which its defaults take too. */
  public Field promotedTo(Type wider) {
    return withType(wider)
        .withDefaults(
            initialDefault == null ? null : Values.promote(initialDefault, wider),
            writeDefault == null ? null : Values.promote(writeDefault, wider));
  }

  public Field withRequired(boolean other) {
    return new Field(id, name, type, other, doc, initialDefault, writeDefault);
  }

  public Field withDoc(@Nullable String other) {
    return new Field(id, name, type, required, other, initialDefault, writeDefault);
  }

  public Field withDefaults(@Nullable Object initial, @Nullable Object write) {
    return new Field(id, name, type, required, doc, initial, write);
  }
}
