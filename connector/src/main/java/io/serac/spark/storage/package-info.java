/** Storage as a Spark job sees it: the local disk, and whatever Hadoop can reach. */
@NullMarked
package io.serac.spark.storage;

import org.jspecify.annotations.NullMarked;
