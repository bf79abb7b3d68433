package io.serac.spark.call;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Function;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * One argument of a procedure. It is optional unless made {@link #required()}.
 *
 * @param reader turns Spark's internal value into Java's
 */
public record Argument<T>(
    String name, DataType type, boolean isRequired, String doc, Function<Object, T> reader) {
  public static final Argument<String> TABLE = text("table", "The table's name.").required();

  public static Argument<String> text(String name, String doc) {
    return new Argument<>(name, DataTypes.StringType, false, doc, Object::toString);
  }

  public static Argument<Long> bigint(String name, String doc) {
    return new Argument<>(name, DataTypes.LongType, false, doc, Long.class::cast);
  }

  public static Argument<Instant> timestamp(String name, String doc) {
    return new Argument<>(
        name,
        DataTypes.TimestampType,
        false,
        doc,
        micros -> Instant.EPOCH.plus((Long) micros, ChronoUnit.MICROS));
  }

  public Argument<T> required() {
    return new Argument<>(name, type, true, doc, reader);
  }
}
