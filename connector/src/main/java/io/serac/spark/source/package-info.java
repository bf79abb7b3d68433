/** A table as one statement sees it, with the settings that apply to that statement. */
@NullMarked
package io.serac.spark.source;

import org.jspecify.annotations.NullMarked;
