/** The statements that are timed. */
@NullMarked
package io.serac.benchmarks.workload;

import org.jspecify.annotations.NullMarked;
