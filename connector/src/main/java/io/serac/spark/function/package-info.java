/** The partition transforms as SQL functions. */
@NullMarked
package io.serac.spark.function;

import org.jspecify.annotations.NullMarked;
