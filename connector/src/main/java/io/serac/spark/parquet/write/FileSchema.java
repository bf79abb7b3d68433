package io.serac.spark.parquet.write;

import static org.apache.parquet.format.FieldRepetitionType.OPTIONAL;
import static org.apache.parquet.format.FieldRepetitionType.REPEATED;
import static org.apache.parquet.format.FieldRepetitionType.REQUIRED;

import com.google.common.collect.ImmutableList;
import io.serac.core.error.ErrorCode;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalTypes;
import org.apache.parquet.format.SchemaElement;

/** A table's schema as a Parquet footer spells it, and the columns that follow from it. */
final class FileSchema {
  private static final byte VARIANT_VERSION = 1;

  private final List<SchemaElement> elements = new ArrayList<>();
  private final List<Leaf> leaves = new ArrayList<>();

  /** A place in the tree of elements, with the highest levels that a value can have there. */
  private record Place(List<String> path, int definition, int repetition) {
    Place enter(SchemaElement element) {
      return new Place(
          ImmutableList.<String>builder().addAll(path).add(element.getName()).build(),
          definition + (element.getRepetition_type() == REQUIRED ? 0 : 1),
          repetition + (element.getRepetition_type() == REPEATED ? 1 : 0));
    }
  }

  FileSchema(Type.Struct schema) {
    addGroup(new SchemaElement("table"), schema, new Place(List.of(), 0, 0));
  }

  List<SchemaElement> elements() {
    return elements;
  }

  List<Leaf> leaves() {
    return leaves;
  }

  private void addGroup(SchemaElement group, Type type, Place place) {
    List<Field> stored =
        type.fields().stream().filter(field -> field.type() != Type.Simple.UNKNOWN).toList();
    if (stored.isEmpty() || (type.kind() == Type.Kind.MAP && stored.size() < 2)) {
      throw ErrorCode.UNSUPPORTED_TYPE.error(
          "Parquet cannot store %s, the type of %s. Give it a field whose type is known.",
          type, place.path().isEmpty() ? "the rows" : "column " + place.path().get(0));
    }
    elements.add(group.setNum_children(stored.size()));
    stored.forEach(field -> addField(field, place));
  }

  private void addField(Field field, Place parent) {
    Type type = field.type();
    boolean isGroup = type.isNested() || type == Type.Simple.VARIANT;
    SchemaElement element =
        (isGroup ? new SchemaElement(field.name()) : PrimitiveElements.of(field.name(), type))
            .setField_id(field.id())
            .setRepetition_type(field.required() ? REQUIRED : OPTIONAL);
    Place place = parent.enter(element);
    switch (type.kind()) {
      case STRUCT -> addGroup(element, type, place);
      case LIST -> {
        element.setLogicalType(LogicalTypes.LIST).setConverted_type(ConvertedType.LIST);
        addCollection(element, "list", type, place);
      }
      case MAP -> {
        element.setLogicalType(LogicalTypes.MAP).setConverted_type(ConvertedType.MAP);
        addCollection(element, "key_value", type, place);
      }
      case VARIANT -> {
        elements.add(
            element.setLogicalType(LogicalTypes.VARIANT(VARIANT_VERSION)).setNum_children(2));
        for (String name : List.of("metadata", "value")) {
          SchemaElement half =
              PrimitiveElements.of(name, Type.Simple.BINARY).setRepetition_type(REQUIRED);
          addLeaf(half, field, place.enter(half));
        }
      }
      default -> addLeaf(element, field, place);
    }
  }

  private void addCollection(SchemaElement outer, String entryName, Type type, Place place) {
    elements.add(outer.setNum_children(1));
    SchemaElement entry = new SchemaElement(entryName).setRepetition_type(REPEATED);
    addGroup(entry, type, place.enter(entry));
  }

  private void addLeaf(SchemaElement element, Field field, Place place) {
    elements.add(element);
    leaves.add(
        new Leaf(
            field.id(),
            field.type(),
            element.getType(),
            place.path(),
            place.definition(),
            place.repetition()));
  }
}
