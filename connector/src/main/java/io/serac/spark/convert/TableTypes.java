package io.serac.spark.convert;

import io.serac.core.error.ErrorCode;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The types under which a table stores Spark's columns. */
public final class TableTypes {
  private static final Map<DataType, Type> SIMPLE =
      Map.ofEntries(
          Map.entry(DataTypes.NullType, Type.Simple.UNKNOWN),
          Map.entry(DataTypes.BooleanType, Type.Simple.BOOLEAN),
          Map.entry(DataTypes.ByteType, Type.Simple.INT),
          Map.entry(DataTypes.ShortType, Type.Simple.INT),
          Map.entry(DataTypes.IntegerType, Type.Simple.INT),
          Map.entry(DataTypes.LongType, Type.Simple.LONG),
          Map.entry(DataTypes.FloatType, Type.Simple.FLOAT),
          Map.entry(DataTypes.DoubleType, Type.Simple.DOUBLE),
          Map.entry(DataTypes.DateType, Type.Simple.DATE),
          Map.entry(DataTypes.TimestampNTZType, Type.Simple.TIMESTAMP),
          Map.entry(DataTypes.TimestampType, Type.Simple.TIMESTAMPTZ),
          Map.entry(DataTypes.BinaryType, Type.Simple.BINARY),
          Map.entry(DataTypes.VariantType, Type.Simple.VARIANT));

  private int lastId;

  private TableTypes() {}

  /** The columns under ids that are distinct but belong to no table. */
  public static Type.Struct fromSpark(StructType columns) {
    return new TableTypes().struct(columns, "", 1);
  }

  /** The type of one column, whose name is for messages. */
  public static Type fromSpark(String column, DataType type) {
    return new TableTypes().convert(type, column, 1);
  }

  /** Empty for a nested type, and for one that tables cannot store. */
  public static Optional<Type> primitive(DataType type) {
    if (type instanceof StringType text && text.isUTF8BinaryCollation()) {
      return Optional.of(Type.Simple.STRING);
    } else if (type instanceof DecimalType decimal && decimal.scale() >= 0) {
      return Optional.of(new Type.Decimal(decimal.precision(), decimal.scale()));
    }
    return Optional.ofNullable(SIMPLE.get(type)).or(() -> Spatial.fromSpark(type));
  }

  private Type convert(DataType type, String column, int level) {
    if (type instanceof StructType struct) {
      return struct(struct, column + ".", level + 1);
    } else if (type instanceof ArrayType array) {
      return new Type.ListOf(
          field(column + ".", "element", array.elementType(), array.containsNull(), level + 1));
    } else if (type instanceof MapType map) {
      return new Type.MapOf(
          field(column + ".", "key", map.keyType(), false, level + 1).withRequired(true),
          field(column + ".", "value", map.valueType(), map.valueContainsNull(), level + 1));
    }
    return primitive(type)
        .orElseThrow(
            () ->
                ErrorCode.UNSUPPORTED_TYPE.error(
                    "Column %s has the type %s, which the table format lacks. Cast it to another.",
                    column, type.sql()));
  }

  private Type.Struct struct(StructType struct, String prefix, int level) {
    List<Field> fields = new ArrayList<>();
    for (StructField each : struct.fields()) {
      Field field = field(prefix, each.name(), each.dataType(), each.nullable(), level);
      fields.add(each.getComment().isEmpty() ? field : field.withDoc(each.getComment().get()));
    }
    return new Type.Struct(fields);
  }

  private Field field(String prefix, String name, DataType type, boolean nullable, int level) {
    Schema.checkDepth(level);
    Type converted = convert(type, prefix + name, level);
    return new Field(++lastId, name, converted, !nullable && converted != Type.Simple.UNKNOWN);
  }
}
