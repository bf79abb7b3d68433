package io.serac.spark.convert;

import static java.util.stream.Collectors.joining;

import io.serac.core.define.Term;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.transform.Bucket;
import io.serac.core.transform.Temporal;
import io.serac.core.transform.Truncate;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.IntegralType;

/** Converts transforms of columns between the table format's terms and Spark's. */
public final class SparkTransforms {
  private SparkTransforms() {}

  public static Transform toSpark(
      Schema schema, int sourceId, io.serac.core.transform.Transform transform) {
    String column = quotedName(schema, sourceId);
    return transform.fold(
        new io.serac.core.transform.Transform.Cases<>() {
          @Override
          public Transform identity() {
            return Expressions.identity(column);
          }

          @Override
          public Transform bucket(Bucket bucket) {
            return Expressions.bucket(bucket.count(), column);
          }

          @Override
          public Transform truncate(Truncate truncate) {
            return Expressions.apply(
                "truncate", Expressions.literal(truncate.width()), Expressions.column(column));
          }

          @Override
          public Transform temporal(Temporal unit) {
            return switch (unit) {
              case YEAR -> Expressions.years(column);
              case MONTH -> Expressions.months(column);
              case DAY -> Expressions.days(column);
              case HOUR -> Expressions.hours(column);
            };
          }

          @Override
          public Transform alwaysNull() {
            return Expressions.apply("void", Expressions.column(column));
          }

          @Override
          public Transform unknown(io.serac.core.transform.Transform.Unknown unknown) {
            return Expressions.apply(unknown.name(), Expressions.column(column));
          }
        });
  }

  /** Whether Spark, with our functions, gets the values that the transform does. */
  public static boolean isComputable(io.serac.core.transform.Transform transform, Type source) {
    // Spark sees a UUID as text, whose hash is another.
    return transform.accepts(source)
        && SparkTypes.isMapped(source)
        && !(transform instanceof io.serac.core.transform.Transform.AlwaysNull)
        && !(transform instanceof Bucket && source == Type.Simple.UUID);
  }

  /** A field's name as Spark's parser reads it back, whatever characters it holds. */
  public static String quotedName(Schema schema, int fieldId) {
    return schema.pathTo(fieldId).stream()
        .map(field -> QuotingUtils.quoteIdentifier(field.name()))
        .collect(joining("."));
  }

  public static Term fromSpark(Transform transform) {
    String name = transform.name().toLowerCase(Locale.ROOT);
    int arguments = name.equals("bucket") || name.equals("truncate") ? 2 : 1;
    if (transform.references().length != 1 || transform.arguments().length != arguments) {
      throw refusal(transform);
    }
    return new Term(
        List.of(transform.references()[0].fieldNames()),
        switch (name) {
          case "identity" -> new io.serac.core.transform.Transform.Identity();
          case "bucket" -> new Bucket(size(transform));
          case "truncate" -> new Truncate(size(transform));
          case "year", "years" -> Temporal.YEAR;
          case "month", "months" -> Temporal.MONTH;
          case "day", "days", "date" -> Temporal.DAY;
          case "hour", "hours", "date_hour" -> Temporal.HOUR;
          default -> throw refusal(transform);
        });
  }

  private static int size(Transform transform) {
    for (Expression argument : transform.arguments()) {
      if (argument instanceof Literal<?> literal
          && literal.dataType() instanceof IntegralType
          && literal.value() instanceof Number number
          && number.longValue() == number.intValue()) {
        return number.intValue();
      }
    }
    throw refusal(transform);
  }

  private static SeracException refusal(Transform transform) {
    return ErrorCode.INVALID_PARTITIONING.error(
        "Cannot partition by %s. Use a column, or one of year(c), month(c), day(c), hour(c),"
            + " bucket(n, c) and truncate(n, c).",
        transform.describe());
  }
}
