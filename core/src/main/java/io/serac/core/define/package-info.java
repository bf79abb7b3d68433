/** Operations that create, replace and alter a table's definition, and the rules that they obey. */
@NullMarked
package io.serac.core.define;

import org.jspecify.annotations.NullMarked;
