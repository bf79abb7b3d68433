/** Errors with stable codes. */
@NullMarked
package io.serac.core.error;

import org.jspecify.annotations.NullMarked;
