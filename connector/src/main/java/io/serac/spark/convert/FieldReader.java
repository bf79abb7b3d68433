package io.serac.spark.convert;

import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Reads one field that is not repeated from Spark's rows, as {@link Values} holds it. */
public final class FieldReader implements Serializable {
  private static final long serialVersionUID = 1L;

  private final int[] ordinals;
  private final int[] widths;
  private final Type type;
  private final DataType sparkType;

  public FieldReader(Type.Struct row, int fieldId) {
    List<Field> path = new Schema(0, row, Set.of()).pathTo(fieldId);
    ordinals = new int[path.size()];
    widths = new int[path.size()];
    Type parent = row;
    for (int level = 0; level < ordinals.length; level++) {
      ordinals[level] = parent.fields().indexOf(path.get(level));
      parent = path.get(level).type();
      widths[level] = parent.fields().size();
    }
    type = parent;
    sparkType = SparkTypes.toSpark(type);
  }

  /** Reads several fields into a list that can be hashed and compared. */
  public static Function<InternalRow, List<@Nullable Object>> tuple(
      Type.Struct row, List<Integer> fieldIds) {
    List<FieldReader> readers = fieldIds.stream().map(id -> new FieldReader(row, id)).toList();
    return each -> {
      List<@Nullable Object> values = new ArrayList<>(readers.size());
      for (FieldReader reader : readers) {
        values.add(reader.read(each));
      }
      return values;
    };
  }

  public Type type() {
    return type;
  }

  public @Nullable Object read(InternalRow row) {
    InternalRow parent = row;
    int last = ordinals.length - 1;
    for (int level = 0; level < last; level++) {
      if (parent.isNullAt(ordinals[level])) {
        return null;
      }
      parent = parent.getStruct(ordinals[level], widths[level]);
    }
    return parent.isNullAt(ordinals[last])
        ? null
        : SparkValues.fromSpark(type, parent.get(ordinals[last], sparkType));
  }
}
