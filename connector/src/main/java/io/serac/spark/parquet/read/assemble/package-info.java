/** Matches a table's fields to a file's, and builds their vectors from the leaves. */
@NullMarked
package io.serac.spark.parquet.read.assemble;

import org.jspecify.annotations.NullMarked;
