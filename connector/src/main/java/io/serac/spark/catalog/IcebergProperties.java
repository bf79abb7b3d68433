package io.serac.spark.catalog;

import com.google.common.collect.Maps;
import io.serac.core.option.Option;
import io.serac.core.option.Parser;
import java.util.List;
import java.util.stream.Stream;

/** Iceberg's table properties that Serac does not use. They are checked for its engines' sake. */
final class IcebergProperties {
  static final List<Option<?>> UNUSED =
      Stream.of(
              of(
                  Parser.BOOLEAN,
                  "read.parquet.vectorization.enabled",
                  "read.orc.vectorization.enabled",
                  "write.parquet.row-group-size-track-uncompressed",
                  "write.parquet.shred-variants",
                  "write.parquet.bloom-filter-adaptive-enabled",
                  "compatibility.snapshot-id-inheritance.enabled"),
              of(
                  Parser.POSITIVE_LONG,
                  "read.split.metadata-target-size",
                  "write.delete.target-file-size-bytes"),
              of(
                  Parser.POSITIVE_INT,
                  "read.orc.vectorization.batch-size",
                  "write.parquet.variant-inference-buffer-size",
                  "encryption.data-key-length"),
              of(
                  words("auto", "local", "distributed"),
                  "read.data-planning-mode",
                  "read.delete-planning-mode"),
              of(words("partition", "file"), "write.delete.granularity"),
              of(Parser.TEXT, "write.location-provider.impl", "encryption.key-id"))
          .flatMap(options -> options)
          .toList();

  private IcebergProperties() {}

  private static Stream<Option<?>> of(Parser<?> parser, String... keys) {
    return Stream.of(keys).map(key -> new Option<>(key, null, parser, "For other engines."));
  }

  private static Parser<String> words(String... words) {
    return Parser.oneOf(Maps.toMap(List.of(words), word -> word));
  }
}
