/** The only users of Spark's internals, which change between its versions. */
@NullMarked
package io.serac.spark.compat;

import org.jspecify.annotations.NullMarked;
