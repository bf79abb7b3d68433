/** Settings, each declared once with its key, default, parser and documentation. */
@NullMarked
package io.serac.core.option;

import org.jspecify.annotations.NullMarked;
