package io.serac.spark.parquet.write;

import static io.serac.spark.parquet.write.ParquetProperties.BLOOM_FILTER_ENABLED;
import static io.serac.spark.parquet.write.ParquetProperties.BLOOM_FILTER_MAX_BYTES;
import static io.serac.spark.parquet.write.ParquetProperties.BLOOM_FILTER_NDV;
import static io.serac.spark.parquet.write.ParquetProperties.CODEC;
import static io.serac.spark.parquet.write.ParquetProperties.PAGE_ROW_LIMIT;
import static io.serac.spark.parquet.write.ParquetProperties.STATS_ENABLED;
import static org.apache.parquet.filter2.predicate.FilterApi.binaryColumn;
import static org.apache.parquet.filter2.predicate.FilterApi.eq;
import static org.apache.parquet.filter2.predicate.FilterApi.longColumn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.core.type.Type.Simple;
import io.serac.spark.testing.SharedSpark;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.api.Binary;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What lets other readers skip rows, and notice damage. */
class SkippingTest {
  private static final Schema SCHEMA =
      Schema.of(Field.required(1, "id", Simple.LONG), Field.optional(2, "name", Simple.STRING));

  @TempDir Path folder;

  @Test
  void indexesNarrowALookupToOnePage() throws IOException {
    Sample sample = evenIds(Map.of(PAGE_ROW_LIMIT.key(), "100"));

    assertThat(rowsLeft(sample, eq(longColumn("id"), 2500L))).isEqualTo(100);
    assertThat(rowsLeft(sample, eq(binaryColumn("name"), Binary.fromString("n102500"))))
        .isEqualTo(100);
  }

  @Test
  void aBloomFilterRulesOutAValueWithinTheBounds() throws IOException {
    Sample sample = evenIds(Map.of(BLOOM_FILTER_ENABLED.key() + "id", "true"));

    assertThat(rowsLeft(sample, eq(longColumn("id"), 2500L))).isEqualTo(5000);
    assertThat(rowsLeft(sample, eq(longColumn("id"), 2501L))).isZero();
  }

  @ParameterizedTest
  @CsvSource({"1048576, 5000, 8192", "1048576, 100, 256", "3000, 5000, 2048"})
  void aBloomFilterIsNoLargerThanItsValuesOrLimitsCallFor(String maxBytes, String ndv, int size)
      throws IOException {
    Sample sample =
        evenIds(
            Map.of(
                BLOOM_FILTER_ENABLED.key() + "id",
                "true",
                BLOOM_FILTER_NDV.key() + "id",
                ndv,
                BLOOM_FILTER_MAX_BYTES.key(),
                maxBytes));
    try (ParquetFileReader reader = Footers.open(sample.path())) {
      assertThat(reader.readBloomFilter(Footers.firstChunk(reader, 0)).getBitsetSize())
          .isEqualTo(size);
    }
  }

  @ParameterizedTest
  @MethodSource("io.serac.spark.parquet.write.OtherReadersTest#seeds")
  void bloomFiltersHoldEveryValueAndChecksumsMatch(long seed) throws IOException {
    Sample sample = new RandomFiles(5000 + seed, Simple.UUID).write(folder, 0);
    try (ParquetFileReader reader = Footers.open(sample.path())) {
      int first = 0;
      for (var group : reader.getRowGroups()) {
        int end = first + (int) reader.readNextRowGroup().getRowCount();
        for (var chunk : group.getColumns()) {
          BloomFilter bloom = reader.readBloomFilter(chunk);
          Field field = sample.schema().field(chunk.getPath().toList(), true);
          if (bloom != null) {
            assertThat(sample.column(field.id()).subList(first, end))
                .allMatch(
                    value ->
                        value == null || bloom.findHash(bloom.hash(physical(field.type(), value))));
          }
        }
        first = end;
      }
      assertThat(first).isEqualTo(sample.rows().size());
    }
  }

  @Test
  void aChangedByteFailsItsPagesChecksum() throws IOException {
    Path path = evenIds(Map.of(CODEC.key(), "uncompressed")).path();
    byte[] bytes = Files.readAllBytes(path);
    bytes[1000] ^= 1;
    Files.write(path, bytes);

    try (ParquetFileReader reader = Footers.open(path)) {
      assertThatThrownBy(reader::readNextRowGroup).hasMessageContaining("CRC");
    }
  }

  @Test
  @ExtendWith(SharedSpark.class)
  void sparkFindsANaNAboveEveryOtherValue(SparkSession spark) {
    Schema schema = Schema.of(Field.required(1, "x", Simple.DOUBLE));
    Sample sample =
        Sample.write(folder, schema, Map.of(), List.of(Sample.row(1.0), Sample.row(Double.NaN)));

    assertThat(spark.read().parquet(sample.path().toString()).where("x > 5D").collectAsList())
        .hasSize(1);
  }

  @Test
  void hugeValuesLeaveShortBoundsInTheFileAndWholeOnesForTheManifest() throws IOException {
    String huge = "é".repeat(1 << 20);
    Sample sample =
        Sample.write(
            folder, SCHEMA, Map.of(), List.of(Sample.row(1L, UTF8String.fromString(huge))));

    assertThat(sample.written().length()).isLessThan(8000);
    assertThat(sample.written().stats().get(2).upper()).isEqualTo(Bytes.utf8(huge));
    assertThat(rowsLeft(sample, eq(binaryColumn("name"), Binary.fromString(huge)))).isOne();
    assertThat(rowsLeft(sample, eq(binaryColumn("name"), Binary.fromString("f")))).isZero();
  }

  @Test
  void aColumnWithoutStatisticsRevealsNoBounds() throws IOException {
    Sample sample = evenIds(Map.of(STATS_ENABLED.key() + "id", "false"));

    assertThat(rowsLeft(sample, eq(longColumn("id"), -1L))).isEqualTo(5000);
    assertThat(sample.written().stats().get(1).lower()).isNull();
  }

  private Sample evenIds(Map<String, String> properties) {
    List<InternalRow> rows =
        LongStream.range(0, 5000)
            .mapToObj(i -> Sample.row(2 * i, UTF8String.fromString("n" + (100_000 + 2 * i))))
            .toList();
    return Sample.write(folder, SCHEMA, properties, rows);
  }

  private static long rowsLeft(Sample sample, FilterPredicate filter) throws IOException {
    try (ParquetFileReader reader =
        Footers.open(sample.path(), Footers.options().withRecordFilter(FilterCompat.get(filter)))) {
      return reader.getFilteredRecordCount();
    }
  }

  private static Object physical(Type type, Object value) {
    if (type instanceof Type.Decimal decimal) {
      BigInteger unscaled = ((BigDecimal) value).unscaledValue();
      if (decimal.precision() <= 18) {
        return decimal.precision() <= 9
            ? (Object) unscaled.intValue()
            : (Object) unscaled.longValue();
      }
      byte[] bytes = new byte[decimal.byteWidth()];
      for (int i = 0; i < bytes.length; i++) {
        bytes[bytes.length - 1 - i] = unscaled.shiftRight(8 * i).byteValue();
      }
      return Binary.fromConstantByteArray(bytes);
    }
    return value instanceof Bytes bytes ? Binary.fromConstantByteArray(bytes.array()) : value;
  }
}
