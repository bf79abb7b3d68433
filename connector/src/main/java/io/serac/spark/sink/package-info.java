/** The streaming sink. */
@NullMarked
package io.serac.spark.sink;

import org.jspecify.annotations.NullMarked;
