/** Parquet's encodings, each turned into slots in bulk. */
@NullMarked
package io.serac.spark.parquet.read.decode;

import org.jspecify.annotations.NullMarked;
