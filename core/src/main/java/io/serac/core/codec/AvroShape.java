package io.serac.core.codec;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Preconditions;
import io.serac.core.type.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.avro.JsonProperties;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * How one value lies in the file being read, worked out once for each Avro schema.
 *
 * @param field what the spec says that the value is
 * @param avro its type where it is not null
 * @param nullBranch the union branch that stands for null, or {@link #NO_UNION}
 * @param parts a record's fields, or an array's element
 * @param declaration for a field that the spec lacks: a record of just that field, made optional
 */
record AvroShape(
    SpecField field,
    @Nullable Integer fieldId,
    Schema avro,
    int nullBranch,
    List<AvroShape> parts,
    String declaration) {
  static final int NO_UNION = -1;
  static final String FIELD_ID = "field-id";

  private static final int MAX_DEPTH = 8;
  private static final Cache<Key, AvroShape> KNOWN =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(1 << 20)
          .<Key, AvroShape>weigher((key, shape) -> key.schema().length())
          .build();

  private record Key(Bytes schema, SpecField.Owner record) {}

  /** The shape of the records in a file whose header holds this schema. */
  static AvroShape of(Bytes schema, SpecField.Owner record) {
    return KNOWN.get(
        new Key(schema, record),
        key -> {
          Schema parsed = parse(schema.toString());
          return new AvroShape(
              SpecField.OTHER, null, parsed, NO_UNION, fieldsOf(parsed, record, 0), "");
        });
  }

  static Schema parse(String schema) {
    return new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false).parse(schema);
  }

  private static List<AvroShape> fieldsOf(Schema record, SpecField.Owner owner, int depth) {
    List<AvroShape> parts = new ArrayList<>();
    for (Schema.Field declared : record.getFields()) {
      Integer id = declared.getObjectProp(FIELD_ID) instanceof Integer number ? number : null;
      SpecField field = owner.find(id, declared.name());
      AvroShape shape = of(field, id, declared.schema(), depth + 1);
      parts.add(
          field == SpecField.OTHER && owner != SpecField.Owner.NONE
              ? shape.declaredAs(declared)
              : shape);
    }
    for (SpecField essential : owner.fields().filter(SpecField::isEssential).toList()) {
      if (parts.stream().noneMatch(part -> part.field == essential)) {
        throw new IllegalArgumentException("its records lack the field " + essential);
      }
    }
    return List.copyOf(parts);
  }

  private static AvroShape of(SpecField field, @Nullable Integer id, Schema declared, int depth) {
    // This also ends a schema that contains itself.
    Preconditions.checkArgument(depth <= MAX_DEPTH, "its schema is nested too deeply");
    Schema avro = declared;
    int nullBranch = NO_UNION;
    if (declared.isUnion()) {
      List<Schema> branches = declared.getTypes();
      Preconditions.checkArgument(
          branches.size() <= 2 && declared.isNullable(), "it has the union %s", declared);
      nullBranch = branches.get(0).isNullable() ? 0 : 1;
      avro = branches.get(branches.size() - 1 - nullBranch);
    }
    List<AvroShape> parts =
        switch (avro.getType()) {
          case RECORD -> fieldsOf(avro, field.inside(), depth);
          case ARRAY -> List.of(of(field, null, avro.getElementType(), depth + 1));
          default -> List.of();
        };
    return new AvroShape(field, id, avro, nullBranch, parts, "");
  }

  private AvroShape declaredAs(Schema.Field original) {
    if (avro.isNullable()) {
      return this;
    }
    Schema.Field optional =
        new Schema.Field(
            original.name(), AvroLayout.optional(avro), original.doc(), JsonProperties.NULL_VALUE);
    optional.addAllProps(original);
    Schema holder = Schema.createRecord("unknown_field", null, null, false, List.of(optional));
    return new AvroShape(field, fieldId, avro, nullBranch, parts, holder.toString());
  }

  AvroShape element() {
    return parts.get(0);
  }

  Optional<AvroShape> part(SpecField wanted) {
    return parts.stream().filter(part -> part.field == wanted).findAny();
  }
}
