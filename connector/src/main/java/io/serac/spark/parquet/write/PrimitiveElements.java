package io.serac.spark.parquet.write;

import static org.apache.parquet.format.Type.BOOLEAN;
import static org.apache.parquet.format.Type.BYTE_ARRAY;
import static org.apache.parquet.format.Type.DOUBLE;
import static org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.format.Type.FLOAT;
import static org.apache.parquet.format.Type.INT32;
import static org.apache.parquet.format.Type.INT64;

import com.google.common.base.Enums;
import io.serac.core.error.ErrorCode;
import io.serac.core.type.Type;
import java.util.Locale;
import java.util.UUID;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.EdgeInterpolationAlgorithm;
import org.apache.parquet.format.GeographyType;
import org.apache.parquet.format.GeometryType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.LogicalTypes;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.UUIDType;

/** The physical, logical and converted types that the table spec gives each primitive type. */
final class PrimitiveElements {
  private static final int MAX_INT_DIGITS = 9;
  private static final int MAX_LONG_DIGITS = 18;

  private PrimitiveElements() {}

  static SchemaElement of(String name, Type type) {
    SchemaElement element = new SchemaElement(name);
    return switch (type.kind()) {
      case BOOLEAN -> element.setType(BOOLEAN);
      case INT -> element.setType(INT32);
      case LONG -> element.setType(INT64);
      case FLOAT -> element.setType(FLOAT);
      case DOUBLE -> element.setType(DOUBLE);
      case DECIMAL -> decimal(element, (Type.Decimal) type);
      case DATE ->
          element
              .setType(INT32)
              .setLogicalType(LogicalTypes.DATE)
              .setConverted_type(ConvertedType.DATE);
      case TIME ->
          element
              .setType(INT64)
              .setLogicalType(LogicalType.TIME(new TimeType(false, micros())))
              .setConverted_type(ConvertedType.TIME_MICROS);
      case TIMESTAMP, TIMESTAMPTZ ->
          timestamp(element, type == Type.Simple.TIMESTAMPTZ, micros())
              .setConverted_type(ConvertedType.TIMESTAMP_MICROS);
      case TIMESTAMP_NS, TIMESTAMPTZ_NS ->
          timestamp(element, type == Type.Simple.TIMESTAMPTZ_NS, TimeUnit.NANOS(new NanoSeconds()));
      case STRING ->
          element
              .setType(BYTE_ARRAY)
              .setLogicalType(LogicalTypes.UTF8)
              .setConverted_type(ConvertedType.UTF8);
      case UUID -> fixed(element, 16).setLogicalType(LogicalType.UUID(new UUIDType()));
      case FIXED -> fixed(element, ((Type.Fixed) type).length());
      case BINARY -> element.setType(BYTE_ARRAY);
      case GEOMETRY -> element.setType(BYTE_ARRAY).setLogicalType(geometry((Type.Geometry) type));
      case GEOGRAPHY ->
          element.setType(BYTE_ARRAY).setLogicalType(geography((Type.Geography) type));
      case UNKNOWN, VARIANT, STRUCT, LIST, MAP ->
          throw new IllegalArgumentException(type + " is not one Parquet column");
    };
  }

  private static SchemaElement fixed(SchemaElement element, int length) {
    return element.setType(FIXED_LEN_BYTE_ARRAY).setType_length(length);
  }

  private static SchemaElement decimal(SchemaElement element, Type.Decimal type) {
    if (type.precision() > MAX_LONG_DIGITS) {
      fixed(element, type.byteWidth());
    } else {
      element.setType(type.precision() > MAX_INT_DIGITS ? INT64 : INT32);
    }
    return element
        .setLogicalType(LogicalTypes.DECIMAL(type.scale(), type.precision()))
        .setConverted_type(ConvertedType.DECIMAL)
        .setPrecision(type.precision())
        .setScale(type.scale());
  }

  private static TimeUnit micros() {
    return TimeUnit.MICROS(new MicroSeconds());
  }

  private static SchemaElement timestamp(SchemaElement element, boolean inUtc, TimeUnit unit) {
    return element
        .setType(INT64)
        .setLogicalType(LogicalType.TIMESTAMP(new TimestampType(inUtc, unit)));
  }

  private static LogicalType geometry(Type.Geometry type) {
    return LogicalType.GEOMETRY(new GeometryType().setCrs(type.crs()));
  }

  private static LogicalType geography(Type.Geography type) {
    EdgeInterpolationAlgorithm algorithm =
        Enums.getIfPresent(
                EdgeInterpolationAlgorithm.class, type.algorithm().toUpperCase(Locale.ROOT))
            .toJavaUtil()
            .orElseThrow(
                () -> ErrorCode.UNSUPPORTED_TYPE.error("Parquet has no type for %s.", type));
    return LogicalType.GEOGRAPHY(new GeographyType().setCrs(type.crs()).setAlgorithm(algorithm));
  }
}
