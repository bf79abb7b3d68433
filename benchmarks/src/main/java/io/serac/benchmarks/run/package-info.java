/** What a workload needs: its settings, an engine's tables and a clock. */
@NullMarked
package io.serac.benchmarks.run;

import org.jspecify.annotations.NullMarked;
