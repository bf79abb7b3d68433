/** Reads Parquet files as column batches, fetching and decoding only what the wanted rows need. */
@NullMarked
package io.serac.spark.parquet.read;

import org.jspecify.annotations.NullMarked;
