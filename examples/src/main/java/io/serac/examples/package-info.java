/** Programs that use Serac as any Spark application would: through SQL and settings alone. */
@NullMarked
package io.serac.examples;

import org.jspecify.annotations.NullMarked;
