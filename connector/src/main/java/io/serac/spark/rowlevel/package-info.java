/**
 * DELETE, UPDATE and MERGE. In both modes Spark finds the changed rows once, by position; the mode
 * decides only how the commit takes them out.
 */
@NullMarked
package io.serac.spark.rowlevel;

import org.jspecify.annotations.NullMarked;
