package io.serac.spark.parquet.read.file;

import org.apache.parquet.format.BsonType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.MilliSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;

/** Restates the converted types of older writers as logical types. */
final class Annotations {
  private Annotations() {}

  static LogicalType of(SchemaElement element) {
    if (element.isSetLogicalType() && element.getLogicalType().isSet()) {
      return element.getLogicalType();
    } else if (!element.isSetConverted_type()) {
      return new LogicalType();
    }
    TimeUnit millis = TimeUnit.MILLIS(new MilliSeconds());
    TimeUnit micros = TimeUnit.MICROS(new MicroSeconds());
    return switch (element.getConverted_type()) {
      case UTF8, ENUM, JSON -> LogicalType.STRING(new StringType());
      case BSON -> LogicalType.BSON(new BsonType());
      case MAP, MAP_KEY_VALUE -> LogicalType.MAP(new MapType());
      case LIST -> LogicalType.LIST(new ListType());
      case DECIMAL ->
          LogicalType.DECIMAL(new DecimalType(element.getScale(), element.getPrecision()));
      case DATE -> LogicalType.DATE(new DateType());
      case TIME_MILLIS -> LogicalType.TIME(new TimeType(true, millis));
      case TIME_MICROS -> LogicalType.TIME(new TimeType(true, micros));
      case TIMESTAMP_MILLIS -> LogicalType.TIMESTAMP(new TimestampType(true, millis));
      case TIMESTAMP_MICROS -> LogicalType.TIMESTAMP(new TimestampType(true, micros));
      case INT_8 -> integer(8, true);
      case INT_16 -> integer(16, true);
      case INT_32 -> integer(32, true);
      case INT_64 -> integer(64, true);
      case UINT_8 -> integer(8, false);
      case UINT_16 -> integer(16, false);
      case UINT_32 -> integer(32, false);
      case UINT_64 -> integer(64, false);
      case INTERVAL -> new LogicalType();
    };
  }

  private static LogicalType integer(int bits, boolean signed) {
    return LogicalType.INTEGER(new IntType((byte) bits, signed));
  }
}
