/** Reads the selected rows of one leaf column: its levels, and its values as the table's type. */
@NullMarked
package io.serac.spark.parquet.read.column;

import org.jspecify.annotations.NullMarked;
