package io.serac.core.define;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.PartitionField;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Requirement;
import io.serac.core.metadata.SortOrder;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A table's definition while it is edited. Its difference from the base becomes a proposal. */
public final class Revision {
  final TableMetadata base;
  final Schema before;
  final Map<String, String> properties;
  final Set<String> keysSet = new HashSet<>();
  final List<Requirement> requirements = new ArrayList<>();
  int formatVersion;
  String location;
  Schema schema;
  List<PartitionField> partitioning;
  List<SortOrder.Key> sortKeys;
  private int lastColumnId;

  Revision(TableMetadata base) {
    boolean isBlank = base.schemas().isEmpty();
    this.base = base;
    before = isBlank ? Schema.of() : base.schema();
    properties = new LinkedHashMap<>(base.properties());
    formatVersion = base.formatVersion();
    location = base.location();
    schema = before;
    partitioning = isBlank ? List.of() : base.spec().fields();
    sortKeys = isBlank ? List.of() : base.sortOrder().keys();
    lastColumnId = base.lastColumnId();
  }

  /** The field under new ids, its own and those inside it. */
  Field withFreshIds(Field field) {
    return withIds(Type.Struct.of(field), Type.Struct.of()).fields().get(0);
  }

  /**
   * Numbers a type's fields, siblings before their children. A field keeps the id of its namesake
   * in {@code old} if the files written for that one can be read as it.
   */
  Type withIds(Type type, Type old) {
    List<Field> numbered = new ArrayList<>();
    List<Type> oldTypes = new ArrayList<>();
    for (Field field : type.fields()) {
      Optional<Field> namesake =
          Schema.child(old, field.name(), true).filter(found -> canBecome(found, field.type()));
      numbered.add(
          namesake
              .map(found -> inherit(field, found))
              .orElseGet(() -> field.withId(++lastColumnId)));
      oldTypes.add(namesake.map(Field::type).orElse(Type.Simple.UNKNOWN));
    }
    return type.withFields(
        Streams.zip(
                numbered.stream(),
                oldTypes.stream(),
                (field, oldType) -> field.withType(withIds(field.type(), oldType)))
            .toList());
  }

  private boolean canBecome(Field old, Type type) {
    return old.type().isNested()
        ? old.type().kind() == type.kind()
        : old.type().promotesTo(type, formatVersion)
            && EvolutionRules.partitionBrokenBy(base, old, type).isEmpty();
  }

  /** An id's initial default never changes, since old files still depend on it. */
  private static Field inherit(Field field, Field old) {
    Object initial = old.promotedTo(field.type()).initialDefault();
    return field.withId(old.id()).withDefaults(initial, field.writeDefault());
  }

  void setColumns(List<Field> columns) {
    schema = new Schema(schema.id(), new Type.Struct(columns), schema.identifierIds());
  }

  void edit(int fieldId, UnaryOperator<Field> edit) {
    Field edited = edit.apply(field(fieldId));
    for (Field parent : Lists.reverse(ancestors(fieldId))) {
      edited = parent.withType(parent.type().withFields(replacing(parent.type().fields(), edited)));
    }
    setColumns(replacing(schema.columns(), edited));
  }

  /** Edits the fields of a struct, or for null the table's columns. */
  void editFields(@Nullable Integer structId, Consumer<List<Field>> edit) {
    Type struct = structId == null ? schema.struct() : field(structId).type();
    if (structId != null && struct.kind() != Type.Kind.STRUCT) {
      throw ErrorCode.INVALID_SCHEMA.error(
          "Column %s is %s. Only a struct's fields can be added, dropped, renamed or moved.",
          schema.nameOf(structId), struct);
    }
    List<Field> fields = new ArrayList<>(struct.fields());
    edit.accept(fields);
    if (structId == null) {
      setColumns(fields);
    } else {
      edit(structId, parent -> parent.withType(new Type.Struct(fields)));
    }
  }

  /** Edits the fields of the struct that holds a field, given that field's place among them. */
  void editSiblings(int fieldId, ObjIntConsumer<List<Field>> edit) {
    Field field = field(fieldId);
    List<Field> ancestors = ancestors(fieldId);
    editFields(
        ancestors.isEmpty() ? null : ancestors.get(ancestors.size() - 1).id(),
        fields -> edit.accept(fields, fields.indexOf(field)));
  }

  Field field(int fieldId) {
    return schema
        .find(fieldId)
        .orElseThrow(
            () ->
                ErrorCode.COLUMN_NOT_FOUND.error(
                    "Column %s has been dropped. Nothing was committed.",
                    base.schemaWith(fieldId, before)
                        .map(old -> old.nameOf(fieldId))
                        .orElse("number " + fieldId)));
  }

  private List<Field> ancestors(int fieldId) {
    List<Field> path = schema.pathTo(fieldId);
    return path.subList(0, path.size() - 1);
  }

  private static List<Field> replacing(List<Field> fields, Field edited) {
    return fields.stream().map(field -> field.id() == edited.id() ? edited : field).toList();
  }

  /** Checks what holds for every definition, and lists the updates that lead to this one. */
  Proposal propose() {
    SchemaRules.check(this);
    KeyedRules.apply(this);
    if (!schema.sameColumns(before)) {
      ColumnProperties.follow(this);
      NameMappings.follow(properties, schema);
    }
    ColumnProperties.check(this);
    return Difference.of(this);
  }
}
