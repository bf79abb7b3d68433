package io.serac.core.type;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import io.serac.core.error.ErrorCode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One version of a table's columns, with every field at any depth indexed by id. */
public final class Schema {
  public static final int MAX_DEPTH = 100;

  private final int id;
  private final Type.Struct struct;
  private final Set<Integer> identifierIds;
  private final Map<Integer, Field> fields = new LinkedHashMap<>();
  private final Map<Integer, Field> parents = new HashMap<>();

  public Schema(int id, Type.Struct struct, Set<Integer> identifierIds) {
    this.id = id;
    this.struct = struct;
    this.identifierIds = ImmutableSet.copyOf(identifierIds);
    index(null, struct, 1);
  }

  public static Schema of(Field... columns) {
    return new Schema(0, Type.Struct.of(columns), Set.of());
  }

  /** Refuses a field that lies more than {@link #MAX_DEPTH} levels down; a column is level 1. */
  public static void checkDepth(int level) {
    if (level > MAX_DEPTH) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "The schema is nested more than %d levels deep. Flatten it, or store it as VARIANT.",
          MAX_DEPTH);
    }
  }

  private void index(@Nullable Field parent, Type type, int level) {
    for (Field field : type.fields()) {
      checkDepth(level);
      if (fields.put(field.id(), field) != null) {
        throw ErrorCode.INVALID_SCHEMA.error("Two fields have the id %d.", field.id());
      }
      if (parent != null) {
        parents.put(field.id(), parent);
      }
      index(field, field.type(), level + 1);
    }
  }

  public int id() {
    return id;
  }

  public Type.Struct struct() {
    return struct;
  }

  public List<Field> columns() {
    return struct.fields();
  }

  public Set<Integer> identifierIds() {
    return identifierIds;
  }

  /** The fields at every depth, each before those inside it. */
  public Collection<Field> allFields() {
    return Collections.unmodifiableCollection(fields.values());
  }

  public int highestFieldId() {
    return fields.keySet().stream().max(Integer::compare).orElse(0);
  }

  public Optional<Field> find(int fieldId) {
    return Optional.ofNullable(fields.get(fieldId));
  }

  public Field field(int fieldId) {
    return find(fieldId)
        .orElseThrow(() -> ErrorCode.COLUMN_NOT_FOUND.error("No column has the id %d.", fieldId));
  }

  /** Finds a field by the names that lead to it. An exact spelling wins over one in other case. */
  public Optional<Field> find(List<String> path, boolean caseSensitive) {
    Optional<Field> found = Optional.empty();
    Type inside = struct;
    for (String name : path) {
      found = child(inside, name, caseSensitive);
      if (found.isEmpty()) {
        break;
      }
      inside = found.get().type();
    }
    return found;
  }

  public Field field(List<String> path, boolean caseSensitive) {
    return find(path, caseSensitive)
        .orElseThrow(
            () ->
                ErrorCode.COLUMN_NOT_FOUND.error(
                    "There is no column %s. The columns are %s.",
                    String.join(".", path), Lists.transform(columns(), Field::name)));
  }

  /** The field of this name directly inside {@code parent}. */
  public static Optional<Field> child(Type parent, String name, boolean caseSensitive) {
    Field found = null;
    boolean ambiguous = false;
    for (Field field : parent.fields()) {
      if (field.name().equals(name)) {
        return Optional.of(field);
      }
      if (!caseSensitive && field.name().equalsIgnoreCase(name)) {
        ambiguous |= found != null;
        found = field;
      }
    }
    if (ambiguous) {
      throw ErrorCode.COLUMN_NOT_FOUND.error(
          "Several columns differ from %s only in letter case. Spell it exactly.", name);
    }
    return Optional.ofNullable(found);
  }

  /** The fields from the top-level column down to this one. */
  public List<Field> pathTo(int fieldId) {
    List<Field> path = new ArrayList<>();
    for (Field field = field(fieldId); field != null; field = parents.get(field.id())) {
      path.add(0, field);
    }
    return path;
  }

  /** A field's dotted name, as properties and messages spell it. */
  public String nameOf(int fieldId) {
    return pathTo(fieldId).stream().map(Field::name).collect(joining("."));
  }

  /** Whether a row can hold several values of the field, because it is in a list or map. */
  public boolean isRepeated(int fieldId) {
    Field parent = parents.get(fieldId);
    return parent != null && (parent.type().kind() != Type.Kind.STRUCT || isRepeated(parent.id()));
  }

  /** The given fields, none of them repeated, inside the structs that lead to them. */
  public Type.Struct select(Set<Integer> fieldIds) {
    return select(struct, fieldIds);
  }

  private static Type.Struct select(Type.Struct struct, Set<Integer> fieldIds) {
    List<Field> kept = new ArrayList<>();
    for (Field field : struct.fields()) {
      if (fieldIds.contains(field.id())) {
        kept.add(field);
      } else if (field.type() instanceof Type.Struct inner) {
        Type.Struct part = select(inner, fieldIds);
        if (!part.fields().isEmpty()) {
          kept.add(field.withType(part));
        }
      }
    }
    return new Type.Struct(kept);
  }

  public Schema withId(int other) {
    return new Schema(other, struct, identifierIds);
  }

  /** Whether the two differ at most in their ids. */
  public boolean sameColumns(Schema other) {
    return struct.equals(other.struct) && identifierIds.equals(other.identifierIds);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Schema that && id == that.id && sameColumns(that);
  }

  @Override
  public int hashCode() {
    return Objects.hash(id, struct, identifierIds);
  }

  @Override
  public String toString() {
    return struct.toString();
  }
}
