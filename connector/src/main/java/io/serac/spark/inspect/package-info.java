/** Metadata tables: a table's history, snapshots, manifests and files, to be queried with SQL. */
@NullMarked
package io.serac.spark.inspect;

import org.jspecify.annotations.NullMarked;
