/** Runs the workloads on each engine, in a JVM of its own, and reports them side by side. */
@NullMarked
package io.serac.benchmarks;

import org.jspecify.annotations.NullMarked;
