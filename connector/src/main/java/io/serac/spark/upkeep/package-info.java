/**
 * Runs a table's maintenance in Spark, on request or after a write, and tries file settings out.
 */
@NullMarked
package io.serac.spark.upkeep;

import org.jspecify.annotations.NullMarked;
