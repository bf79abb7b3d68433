package io.serac.spark.parquet.read.file;

import io.serac.spark.parquet.read.decode.ByteCursor;
import io.serac.spark.parquet.read.decode.Decoder;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * A decompressed page, valid until the next of its kind is read.
 *
 * @param count its entries, nulls included
 * @param repetition null if every level is the highest; so is {@code definition}
 * @param firstRow with {@code endRow}, its rows, or {@link #UNKNOWN_ROW} if only its levels tell
 */
public record Page(
    int count,
    @Nullable Decoder repetition,
    @Nullable Decoder definition,
    Encoding encoding,
    ByteCursor values,
    int firstRow,
    int endRow) {
  public static final int UNKNOWN_ROW = Integer.MAX_VALUE;
}
