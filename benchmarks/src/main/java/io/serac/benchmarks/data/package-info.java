/** Generated inputs, which are kept between runs and shared by the engines. */
@NullMarked
package io.serac.benchmarks.data;

import org.jspecify.annotations.NullMarked;
