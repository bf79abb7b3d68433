/** Writes Spark's rows as Parquet files, a page of a column at a time. */
@NullMarked
package io.serac.spark.parquet.write;

import org.jspecify.annotations.NullMarked;
