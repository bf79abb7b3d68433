/** Row filters bound to field ids, and what statistics can say about them. */
@NullMarked
package io.serac.core.filter;

import org.jspecify.annotations.NullMarked;
