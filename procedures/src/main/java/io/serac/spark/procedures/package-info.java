/**
 * The procedures of CALL. Each declares and checks its arguments; the table's rules are in core.
 */
@NullMarked
package io.serac.spark.procedures;

import org.jspecify.annotations.NullMarked;
