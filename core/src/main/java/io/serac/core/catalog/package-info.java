/** Catalogs: the names of tables, and the atomic step that moves each to its next version. */
@NullMarked
package io.serac.core.catalog;

import org.jspecify.annotations.NullMarked;
