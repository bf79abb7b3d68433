package io.serac.spark.convert;

import static java.util.Objects.requireNonNullElseGet;

import io.serac.core.error.ErrorCode;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.spark.compat.SqlConstants;
import org.apache.spark.sql.connector.catalog.ColumnDefaultValue;
import org.apache.spark.sql.connector.catalog.DefaultValue;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Converts the defaults of columns between a table's values and Spark's SQL. */
public final class ColumnDefaults {
  private ColumnDefaults() {}

  /** Null if writes have no default. Serac's readers fill in the initial default themselves. */
  public static @Nullable ColumnDefaultValue toSpark(Field field) {
    DataType type = SparkTypes.toSpark(field.type());
    Object write = SparkValues.toSpark(field.type(), field.writeDefault());
    return write == null
        ? null
        : new ColumnDefaultValue(
            SqlConstants.toSql(write, type),
            SqlConstants.literal(write, type),
            SqlConstants.literal(SparkValues.toSpark(field.type(), field.initialDefault()), type));
  }

  /** The value that a field's default stands for, or null for none and for DEFAULT NULL. */
  public static @Nullable Object fromSpark(Field field, @Nullable DefaultValue given) {
    if (given == null) {
      return null;
    }
    Type type = field.type();
    String sql = requireNonNullElseGet(given.getSql(), () -> given.getExpression().describe());
    Object value = SqlConstants.evaluate(sql, SparkTypes.toSpark(type));
    if (value != null && !type.isOrdered()) {
      throw ErrorCode.UNSUPPORTED_FEATURE.error(
          "Column %s has the type %s, which can only default to NULL.", field.name(), type);
    }
    Object stored = value == null ? null : SparkValues.fromSpark(type, value);
    if (type instanceof Type.Fixed fixed
        && stored instanceof Bytes bytes
        && bytes.length() != fixed.length()) {
      throw ErrorCode.INVALID_VALUE.error(
          "The default of column %s must have %d bytes.", field.name(), fixed.length());
    }
    return stored;
  }
}
