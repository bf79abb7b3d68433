/** Translation between Spark's types, values and predicates and the table format's. */
@NullMarked
package io.serac.spark.convert;

import org.jspecify.annotations.NullMarked;
