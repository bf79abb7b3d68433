/** The session extension: analyzer rules over Spark's own plan nodes. */
@NullMarked
package io.serac.spark.extensions;

import org.jspecify.annotations.NullMarked;
