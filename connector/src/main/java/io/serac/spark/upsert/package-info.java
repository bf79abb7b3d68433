/** Writes to keyed tables, and the jobs that keep their record index. */
@NullMarked
package io.serac.spark.upsert;

import org.jspecify.annotations.NullMarked;
