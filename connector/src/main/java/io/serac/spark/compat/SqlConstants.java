package io.serac.spark.compat;

import io.serac.core.error.ErrorCode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.connector.expressions.LiteralValue;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Converts between SQL text and the values inside Spark's rows. */
public final class SqlConstants {
  private SqlConstants() {}

  public static String toSql(Object value, DataType type) {
    return new Literal(value, type).sql();
  }

  public static org.apache.spark.sql.connector.expressions.Literal<?> literal(
      @Nullable Object value, DataType type) {
    return new LiteralValue<>(value, type);
  }

  /** The value of a default's expression, which must be the same whenever and whoever asks. */
  public static @Nullable Object evaluate(String sql, DataType type) {
    QueryExecution query =
        SparkSession.active().range(1).select(functions.expr(sql).cast(type)).queryExecution();
    if (query.analyzed().containsPattern(TreePattern.CURRENT_LIKE())) {
      throw ErrorCode.UNSUPPORTED_FEATURE.error(
          "The table format stores a default as one constant, which %s is not. Write the value in"
              + " each INSERT instead.",
          sql);
    }
    return query.optimizedPlan().expressions().head().eval(null);
  }
}
