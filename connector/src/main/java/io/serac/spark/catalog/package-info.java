/** The parts of Spark's catalog: its options, names, namespaces and DDL. */
@NullMarked
package io.serac.spark.catalog;

import org.jspecify.annotations.NullMarked;
