/** Types, schemas and single values. */
@NullMarked
package io.serac.core.type;

import org.jspecify.annotations.NullMarked;
