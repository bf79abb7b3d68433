package io.serac.spark.function;

import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.types.DataType;

/**
 * A transform bound to its source's type. Spark generates direct calls to the static {@code invoke}
 * methods that each class declares, and tests primitive arguments for null beforehand.
 */
interface TransformFunction<R> extends ScalarFunction<R> {
  DataType source();

  /** Equal names tell Spark that two tables are partitioned alike. */
  @Override
  default String canonicalName() {
    return "serac." + name() + "(" + source().catalogString() + ")";
  }
}
