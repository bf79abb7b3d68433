package io.serac.spark.parquet.read.assemble;

import static java.util.Objects.requireNonNullElse;

import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.type.Field;
import io.serac.core.type.NameMapping;
import io.serac.core.type.ReservedFields;
import io.serac.core.type.Type;
import io.serac.spark.parquet.read.column.Conversions;
import io.serac.spark.parquet.read.file.FileField;
import io.serac.spark.parquet.read.file.FileField.Shape;
import io.serac.spark.vector.Constants;
import io.serac.spark.vector.ReadRequest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.format.LogicalType;
import org.jspecify.annotations.Nullable;

/** Applies the specification's rules of column projection to one file. */
public final class Binder {
  private final String path;
  private final FileField root;
  private final ReadRequest request;

  public Binder(String path, FileField root, ReadRequest request) {
    this.path = path;
    this.root = root;
    this.request = request;
  }

  /** One binding for each top-level field. */
  public List<Binding> bind(Type.Struct columns) {
    boolean needsIds = columns.fields().stream().anyMatch(f -> !ReservedFields.isReserved(f.id()));
    if (needsIds && request.nameMapping().fields().isEmpty() && !hasIds(root)) {
      throw ErrorCode.SCHEMA_MISMATCH.error(
          "File %s has no field ids, and the table has no name mapping to give it any. Set the"
              + " table property schema.name-mapping.default.",
          path);
    }
    return bindFields(columns, root, request.nameMapping());
  }

  private static boolean hasIds(FileField group) {
    return group.children().stream().anyMatch(f -> f.element().isSetField_id() || hasIds(f));
  }

  private List<Binding> bindFields(Type struct, FileField group, NameMapping names) {
    Map<Integer, FileField> byId = new HashMap<>();
    Map<String, NameMapping.Mapped> byName = new HashMap<>();
    names.fields().forEach(mapped -> mapped.names().forEach(n -> byName.putIfAbsent(n, mapped)));
    for (FileField child : group.children()) {
      NameMapping.Mapped mapped = byName.get(child.name());
      Integer mappedId = mapped == null ? null : mapped.id();
      if (child.element().isSetField_id()) {
        byId.put(child.element().getField_id(), child);
      } else if (mappedId != null && !request.partitionValues().containsKey(mappedId)) {
        byId.putIfAbsent(mappedId, child);
      }
    }
    List<Binding> bindings = new ArrayList<>();
    for (Field field : struct.fields()) {
      FileField source = byId.get(field.id());
      bindings.add(bind(field, source, source == null ? null : byName.get(source.name())));
    }
    return bindings;
  }

  private Binding bind(
      Field field, @Nullable FileField source, NameMapping.@Nullable Mapped mapped) {
    Type type = field.type();
    if (source == null || source.leaves().findAny().isEmpty()) {
      return Binding.constant(field, valueIfAbsent(field, field.initialDefault()));
    } else if (type.kind() == Type.Kind.UNKNOWN || source.annotation().isSetUNKNOWN()) {
      return Binding.constant(field, null);
    } else if (!canRead(source, type)) {
      throw mismatch(source, type);
    }
    NameMapping names = mapped == null ? NameMapping.EMPTY : mapped.inside();
    List<Binding> children =
        switch (type.kind()) {
          case STRUCT -> bindFields(type, source, names);
          case LIST -> List.of(bindPart(type, source, 0, names.find("element")));
          case MAP ->
              List.of(
                  bindPart(type, source, 0, names.find("key")),
                  bindPart(type, source, 1, names.find("value")));
          case VARIANT -> source.children().stream().map(this::bindAsStored).toList();
          default -> List.of();
        };
    return new Binding(field, source, null, children);
  }

  /** An element, key or value goes by its place: it cannot be swapped, and often has no id. */
  private Binding bindPart(
      Type type, FileField group, int index, Optional<NameMapping.Mapped> mapped) {
    FileField source = index < group.children().size() ? group.children().get(index) : null;
    return bind(type.fields().get(index), source, mapped.orElse(null));
  }

  private static boolean canRead(FileField source, Type type) {
    return switch (source.shape()) {
      case LEAF -> Conversions.find(source, type) != null;
      case LIST -> type.kind() == Type.Kind.LIST;
      case MAP -> type.kind() == Type.Kind.MAP;
      case STRUCT ->
          type.kind() == Type.Kind.VARIANT
              ? ShreddedValue.isVariant(source)
              : type.kind() == Type.Kind.STRUCT && !source.annotation().isSetVARIANT();
    };
  }

  /** Binds a part of a variant, whose types the table does not know. */
  private Binding bindAsStored(FileField source) {
    List<Binding> children = source.children().stream().map(this::bindAsStored).toList();
    List<Field> fields = children.stream().map(Binding::field).toList();
    Type type =
        switch (source.shape()) {
          case LEAF -> ShreddedValue.typeOf(source);
          case LIST -> new Type.ListOf(fields.get(0));
          case STRUCT, MAP -> new Type.Struct(fields);
        };
    if (type == null || !canRead(source, type)) {
      throw mismatch(source, Type.Simple.VARIANT);
    }
    return new Binding(Field.optional(0, source.name(), type), source, null, children);
  }

  private @Nullable Object valueIfAbsent(Field field, @Nullable Object fallback) {
    if (request.partitionValues().containsKey(field.id())) {
      return request.partitionValues().get(field.id());
    } else if (field.type().kind() != Type.Kind.STRUCT
        || (fallback == null && !holdsPartitionValue(field))) {
      return fallback;
    }
    Map<Integer, @Nullable Object> byId = new HashMap<>();
    for (Field inner : field.type().fields()) {
      Object own = Constants.fieldOf(requireNonNullElse(fallback, Map.of()), inner);
      byId.put(inner.id(), valueIfAbsent(inner, own));
    }
    return byId;
  }

  private boolean holdsPartitionValue(Field field) {
    return request.partitionValues().get(field.id()) != null
        || field.type().fields().stream().anyMatch(this::holdsPartitionValue);
  }

  private SeracException mismatch(FileField source, Type type) {
    LogicalType annotation = source.annotation();
    String stored =
        source.shape() == Shape.LEAF ? source.element().getType().name() : source.shape().name();
    return ErrorCode.SCHEMA_MISMATCH.error(
        "Column %s of file %s is stored as %s%s, which cannot be read as %s. Rewrite the file"
            + " with the table's type.",
        source.path(),
        path,
        stored,
        annotation.isSet() ? " " + annotation.getFieldValue() : "",
        type);
  }
}
