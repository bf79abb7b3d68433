/** A table's metadata in memory: one model for all format versions. */
@NullMarked
package io.serac.core.metadata;

import org.jspecify.annotations.NullMarked;
