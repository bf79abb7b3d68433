/** What changed between snapshots, and how far a stream has read. */
@NullMarked
package io.serac.core.feed;

import org.jspecify.annotations.NullMarked;
