/** The Spark jobs that search and copy files for an erasure. */
@NullMarked
package io.serac.spark.erase;

import org.jspecify.annotations.NullMarked;
