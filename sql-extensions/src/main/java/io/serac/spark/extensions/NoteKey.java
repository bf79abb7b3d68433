package io.serac.spark.extensions;

import com.google.common.primitives.Ints;
import io.serac.core.type.Type;
import io.serac.spark.convert.SparkValues;
import io.serac.spark.rowlevel.SourceKeys;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Adds its arguments to a MERGE's source keys, and passes every row. */
final class NoteKey implements ScalarFunction<Boolean> {
  private static final long serialVersionUID = 1L;

  private final SourceKeys seen;
  private final DataType[] types;

  NoteKey(SourceKeys seen, DataType[] types) {
    this.seen = seen;
    this.types = types;
  }

  @Override
  public Boolean produceResult(InternalRow arguments) {
    List<@Nullable Object> key = new ArrayList<>(types.length);
    for (int i = 0; i < types.length; i++) {
      Type column = seen.columns().get(i).type();
      Object value =
          arguments.isNullAt(i) ? null : SparkValues.fromSpark(column, arguments.get(i, types[i]));
      // A long outside an int column's range matches no row, so noting another in its place is
      // safe.
      key.add(
          column == Type.Simple.INT && value instanceof Long wide
              ? Integer.valueOf(Ints.saturatedCast(wide))
              : value);
    }
    seen.add(key);
    return true;
  }

  /** Keeps the optimizer from moving it, dropping it, or inferring it for the target's side. */
  @Override
  public boolean isDeterministic() {
    return false;
  }

  @Override
  public DataType[] inputTypes() {
    return types.clone();
  }

  @Override
  public DataType resultType() {
    return DataTypes.BooleanType;
  }

  @Override
  public boolean isResultNullable() {
    return false;
  }

  @Override
  public String name() {
    return "note_merge_key";
  }

  @Override
  public String toString() {
    return name();
  }
}
