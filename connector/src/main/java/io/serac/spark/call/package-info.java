/** What a procedure implements and is given, and its adapters to Spark's CALL. */
@NullMarked
package io.serac.spark.call;

import org.jspecify.annotations.NullMarked;
