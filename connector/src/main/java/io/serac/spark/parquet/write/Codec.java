package io.serac.spark.parquet.write;

import com.google.common.collect.ImmutableMap;
import io.serac.core.option.Parser;

/** The compressions that Serac writes, under Parquet's names for them. */
public enum Codec {
  ZSTD,
  GZIP,
  SNAPPY,
  LZ4_RAW,
  UNCOMPRESSED;

  // Parquet has deprecated its first LZ4 codec, whose framing its implementations disagree on.
  static final Parser<Codec> PARSER =
      Parser.oneOf(
          ImmutableMap.of(
              "zstd", ZSTD,
              "gzip", GZIP,
              "snappy", SNAPPY,
              "lz4", LZ4_RAW,
              "lz4_raw", LZ4_RAW,
              "uncompressed", UNCOMPRESSED,
              "none", UNCOMPRESSED));
}
