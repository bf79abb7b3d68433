/** Work that frees or reorganizes a table's storage. */
@NullMarked
package io.serac.core.maintenance;

import org.jspecify.annotations.NullMarked;
