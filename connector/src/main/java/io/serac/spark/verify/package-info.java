/** The part of verifying a table that decodes its rows. */
@NullMarked
package io.serac.spark.verify;

import org.jspecify.annotations.NullMarked;
