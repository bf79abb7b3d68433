/** The classes that users name in Spark's configuration. */
@NullMarked
package io.serac.spark;

import org.jspecify.annotations.NullMarked;
