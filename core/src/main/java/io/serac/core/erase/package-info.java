/** Removes rows from a table for good, with every trace of their values. */
@NullMarked
package io.serac.core.erase;

import org.jspecify.annotations.NullMarked;
