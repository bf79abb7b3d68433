/** Spark's scans of a table: push-down, planning, and the reading of files with their deletes. */
@NullMarked
package io.serac.spark.read;

import org.jspecify.annotations.NullMarked;
