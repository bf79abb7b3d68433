/** A table as Spark sees it. */
@NullMarked
package io.serac.spark.table;

import org.jspecify.annotations.NullMarked;
