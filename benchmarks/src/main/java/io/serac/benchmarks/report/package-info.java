/** Saved figures, and the table and the chart that are made of them. */
@NullMarked
package io.serac.benchmarks.report;

import org.jspecify.annotations.NullMarked;
