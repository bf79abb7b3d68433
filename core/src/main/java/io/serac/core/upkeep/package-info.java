/** What a table needs to stay quick and small, when to look, and the steps that give it that. */
@NullMarked
package io.serac.core.upkeep;

import org.jspecify.annotations.NullMarked;
