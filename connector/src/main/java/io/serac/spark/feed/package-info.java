/** The change feed, and the streams over a table and over its changes. */
@NullMarked
package io.serac.spark.feed;

import org.jspecify.annotations.NullMarked;
