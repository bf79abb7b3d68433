package io.serac.spark.parquet.write;

import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.spark.convert.SparkTypes;
import io.serac.spark.stored.WrittenField;
import io.serac.spark.vector.ValueVector;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.VariantVal;
import org.jspecify.annotations.Nullable;

/** Takes the values of one field apart into its columns, with their repetition and definition. */
final class Shredder {
  private final Field field;
  private final String name;
  private final Type.Kind kind;
  private final boolean isMapped;
  private final int ordinal;

  /** The definition level of a null here, and the repetition level of the enclosing entry. */
  private final int definition;

  private final int depth;
  private final Shredder[] children;
  private final PendingPage[] columns;
  private final @Nullable ValueCopier copier;

  /** One for each stored field of a row, whose columns are {@code columns} in the file's order. */
  static List<Shredder> forFields(Type.Struct schema, List<PendingPage> columns) {
    Field row = Field.required(-1, "", schema);
    return List.of(new Shredder(row, "", 0, 0, 0, columns.iterator()).children);
  }

  private Shredder(
      Field field,
      String name,
      int ordinal,
      int definition,
      int depth,
      Iterator<PendingPage> unclaimed) {
    this.field = field;
    this.name = name;
    this.kind = field.type().kind();
    this.isMapped = SparkTypes.isMapped(field.type());
    this.ordinal = ordinal;
    this.definition = definition;
    this.depth = depth;
    this.children = children(unclaimed);
    this.columns =
        switch (kind) {
          case STRUCT, LIST, MAP ->
              Stream.of(children)
                  .flatMap(child -> Stream.of(child.columns))
                  .toArray(PendingPage[]::new);
          case VARIANT -> new PendingPage[] {unclaimed.next(), unclaimed.next()};
          default -> new PendingPage[] {unclaimed.next()};
        };
    this.copier =
        children.length == 0 ? new ValueCopier(field.type(), name, columns[0].values()) : null;
  }

  private Shredder[] children(Iterator<PendingPage> unclaimed) {
    int repeats = kind == Type.Kind.STRUCT ? 0 : 1;
    List<Field> fields = field.type().fields();
    List<Shredder> stored = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      Field child = fields.get(i);
      if (child.type() != Type.Simple.UNKNOWN) {
        String childName = name.isEmpty() ? child.name() : name + "." + child.name();
        stored.add(
            new Shredder(child, childName, i, present() + repeats, depth + repeats, unclaimed));
      }
    }
    return stored.toArray(Shredder[]::new);
  }

  /** The definition level at which this field is not null. */
  private int present() {
    return field.required() ? definition : definition + 1;
  }

  /** Whether {@code plain} takes over the values of this top-level field. Its nulls stay here. */
  boolean handOverTo(PlainFields plain) {
    return copier != null && plain.claim(ordinal, kind, columns[0].values());
  }

  /** Adds this field of a row. Like the other methods here, it returns about how many bytes. */
  long add(InternalRow row) {
    return add(row, ordinal, 0);
  }

  long addIfNull(InternalRow row) {
    return row.isNullAt(ordinal) ? add(row) : 0;
  }

  /** Adds this field of some of a batch's rows. */
  long add(ColumnarBatch batch, int from, int to) {
    if (copier != null
        && copier.takesRuns()
        && batch.column(ordinal) instanceof ValueVector values
        && !values.hasNull()) {
      return copier.copyRun(values, from, to);
    }
    long bytes = 0;
    for (int row = from; row < to; row++) {
      bytes += add(batch.getRow(row));
    }
    return bytes;
  }

  private long addFields(InternalRow struct, int repetition) {
    long bytes = 0;
    for (Shredder child : children) {
      bytes += child.add(struct, child.ordinal, repetition);
    }
    return bytes;
  }

  private long add(SpecializedGetters source, int index, int repetition) {
    if (source.isNullAt(index) || !isMapped) {
      if (field.required()) {
        throw WrittenField.missing(name);
      }
      return addAbsent(repetition, definition);
    }
    if (copier == null || kind == Type.Kind.VARIANT) {
      return addGroup(source, index, repetition);
    }
    columns[0].startEntry(repetition);
    return copier.copy(source, index);
  }

  private long addGroup(SpecializedGetters source, int index, int repetition) {
    return switch (kind) {
      case STRUCT -> addFields(source.getStruct(index, field.type().fields().size()), repetition);
      case LIST -> addEntries(source.getArray(index), null, repetition);
      case MAP -> {
        MapData map = source.getMap(index);
        yield addEntries(map.keyArray(), map.valueArray(), repetition);
      }
      default -> {
        VariantVal variant = source.getVariant(index);
        yield addBytes(columns[0], variant.getMetadata(), repetition)
            + addBytes(columns[1], variant.getValue(), repetition);
      }
    };
  }

  private long addEntries(ArrayData elements, @Nullable ArrayData mapValues, int repetition) {
    int count = elements.numElements();
    if (count == 0) {
      return addAbsent(repetition, present());
    }
    long bytes = 0;
    for (int i = 0; i < count; i++) {
      int entryRepetition = i == 0 ? repetition : depth + 1;
      bytes += children[0].add(elements, i, entryRepetition);
      if (mapValues != null) {
        bytes += children[1].add(mapValues, i, entryRepetition);
      }
    }
    return bytes;
  }

  private static long addBytes(PendingPage column, byte[] value, int repetition) {
    column.startEntry(repetition);
    ((BinaryBuffer) column.values()).add(value);
    return value.length;
  }

  private long addAbsent(int repetition, int level) {
    for (PendingPage column : columns) {
      column.addNull(repetition, level);
    }
    return columns.length;
  }
}
