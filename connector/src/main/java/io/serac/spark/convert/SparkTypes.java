package io.serac.spark.convert;

import io.serac.core.type.Field;
import io.serac.core.type.Type;
import java.util.List;
import java.util.UUID;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The types under which Spark sees a table's columns. */
public final class SparkTypes {
  private SparkTypes() {}

  public static StructType toSpark(Type.Struct struct) {
    return new StructType(
        struct.fields().stream().map(SparkTypes::toSpark).toArray(StructField[]::new));
  }

  public static StructField toSpark(Field field) {
    StructField converted =
        new StructField(field.name(), toSpark(field.type()), !field.required(), Metadata.empty());
    return field.doc() == null ? converted : converted.withComment(field.doc());
  }

  /** A type that {@link #isMapped} denies appears as Spark's null type. */
  public static DataType toSpark(Type type) {
    List<Field> inner = type.fields();
    return switch (type.kind()) {
      case BOOLEAN -> DataTypes.BooleanType;
      case INT -> DataTypes.IntegerType;
      case LONG -> DataTypes.LongType;
      case FLOAT -> DataTypes.FloatType;
      case DOUBLE -> DataTypes.DoubleType;
      case DECIMAL ->
          new DecimalType(((Type.Decimal) type).precision(), ((Type.Decimal) type).scale());
      case DATE -> DataTypes.DateType;
      case TIMESTAMP -> DataTypes.TimestampNTZType;
      case TIMESTAMPTZ -> DataTypes.TimestampType;
      case STRING, UUID -> DataTypes.StringType;
      case FIXED, BINARY -> DataTypes.BinaryType;
      case VARIANT -> DataTypes.VariantType;
      case GEOMETRY, GEOGRAPHY -> Spatial.toSpark(type).orElse(DataTypes.NullType);
      case UNKNOWN, TIME, TIMESTAMP_NS, TIMESTAMPTZ_NS -> DataTypes.NullType;
      case STRUCT -> toSpark((Type.Struct) type);
      case LIST -> new ArrayType(toSpark(inner.get(0).type()), !inner.get(0).required());
      case MAP ->
          new MapType(
              toSpark(inner.get(0).type()), toSpark(inner.get(1).type()), !inner.get(1).required());
    };
  }

  /** Whether Spark has a type for the values of this one, those of its fields aside. */
  public static boolean isMapped(Type type) {
    return switch (type.kind()) {
      case TIME, TIMESTAMP_NS, TIMESTAMPTZ_NS -> false;
      case GEOMETRY, GEOGRAPHY -> Spatial.toSpark(type).isPresent();
      default -> true;
    };
  }
}
