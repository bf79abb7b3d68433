/** Finds a table's faults, and drops the entries of lost files. */
@NullMarked
package io.serac.core.verify;

import org.jspecify.annotations.NullMarked;
