/** Spark's appends and overwrites: how rows are distributed, written to files and committed. */
@NullMarked
package io.serac.spark.write;

import org.jspecify.annotations.NullMarked;
