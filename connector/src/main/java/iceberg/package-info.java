/** Spark looks here for {@code format("iceberg")} when no source has registered that name. */
@NullMarked
package iceberg;

import org.jspecify.annotations.NullMarked;
