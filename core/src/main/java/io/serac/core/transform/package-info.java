/** The functions that derive partition values and sort keys from columns. */
@NullMarked
package io.serac.core.transform;

import org.jspecify.annotations.NullMarked;
