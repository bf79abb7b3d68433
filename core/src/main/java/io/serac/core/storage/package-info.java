/** The file operations that tables need, and their implementation on a local disk. */
@NullMarked
package io.serac.core.storage;

import org.jspecify.annotations.NullMarked;
