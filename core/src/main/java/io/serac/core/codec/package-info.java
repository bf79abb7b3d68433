/** The table format's files as bytes. Format versions differ only here. */
@NullMarked
package io.serac.core.codec;

import org.jspecify.annotations.NullMarked;
