/** Drops the row groups, pages and rows that cannot pass a filter. */
@NullMarked
package io.serac.spark.parquet.read.filter;

import org.jspecify.annotations.NullMarked;
