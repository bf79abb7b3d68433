/** Tables whose every write is an upsert by key: their rules, and the record index. */
@NullMarked
package io.serac.core.keyed;

import org.jspecify.annotations.NullMarked;
