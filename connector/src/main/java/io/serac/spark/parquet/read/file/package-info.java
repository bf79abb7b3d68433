/**
 * The layout of a Parquet file: footer, schema, column chunks and pages, and how they are fetched.
 */
@NullMarked
package io.serac.spark.parquet.read.file;

import org.jspecify.annotations.NullMarked;
