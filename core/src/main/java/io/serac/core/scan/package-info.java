/**
 * Planning: which files a read needs, which deletes apply to each, and how they are split into
 * tasks.
 */
@NullMarked
package io.serac.core.scan;

import org.jspecify.annotations.NullMarked;
