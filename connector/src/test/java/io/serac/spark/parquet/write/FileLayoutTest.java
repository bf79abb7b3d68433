package io.serac.spark.parquet.write;

import static io.serac.core.type.Field.optional;
import static io.serac.core.type.Field.required;
import static io.serac.spark.parquet.write.ParquetProperties.CODEC;
import static io.serac.spark.parquet.write.ParquetProperties.DICTIONARY_SIZE;
import static io.serac.spark.parquet.write.ParquetProperties.PAGE_ROW_LIMIT;
import static io.serac.spark.parquet.write.ParquetProperties.PAGE_SIZE;
import static io.serac.spark.parquet.write.ParquetProperties.ROW_GROUP_SIZE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.common.collect.Lists;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.core.type.Type.Simple;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.VersionParser;
import org.apache.parquet.column.EncodingStats;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The types, encodings and sizes in a file. */
class FileLayoutTest {
  private static final Schema EVENTS =
      Schema.of(
          required(1, "id", Simple.LONG),
          optional(2, "kind", Simple.STRING),
          optional(3, "note", Simple.STRING));

  @TempDir Path folder;

  @Test
  void typesFollowTheSpec() throws Exception {
    Schema schema =
        Schema.of(
            optional(1, "a", new Type.Decimal(9, 2)),
            optional(2, "b", new Type.Decimal(18, 0)),
            optional(3, "c", new Type.Decimal(19, 1)),
            optional(4, "d", Simple.TIME),
            optional(5, "e", Simple.TIMESTAMP),
            optional(6, "f", Simple.TIMESTAMPTZ_NS),
            optional(7, "g", Simple.UUID),
            optional(8, "h", Simple.UNKNOWN),
            optional(9, "i", new Type.ListOf(14, Simple.DATE, true)),
            optional(10, "j", new Type.MapOf(15, Simple.STRING, 16, new Type.Fixed(3), false)),
            optional(11, "k", Simple.VARIANT),
            optional(12, "l", new Type.Geometry("srid:4326")),
            optional(13, "m", new Type.Geography("srid:4326", "karney")));
    Sample sample = Sample.write(folder, schema, Map.of(), List.of(Sample.row(new Object[13])));

    try (ParquetFileReader reader = Footers.open(sample.path())) {
      assertThat(reader.getFileMetaData().getSchema().toString())
          .isEqualToIgnoringWhitespace(
              """
              message table {
                optional int32 a (DECIMAL(9,2)) = 1;
                optional int64 b (DECIMAL(18,0)) = 2;
                optional fixed_len_byte_array(9) c (DECIMAL(19,1)) = 3;
                optional int64 d (TIME(MICROS,false)) = 4;
                optional int64 e (TIMESTAMP(MICROS,false)) = 5;
                optional int64 f (TIMESTAMP(NANOS,true)) = 6;
                optional fixed_len_byte_array(16) g (UUID) = 7;
                optional group i (LIST) = 9 {
                  repeated group list { required int32 element (DATE) = 14; }
                }
                optional group j (MAP) = 10 {
                  repeated group key_value {
                    required binary key (STRING) = 15;
                    optional fixed_len_byte_array(3) value = 16;
                  }
                }
                optional group k (VARIANT(1)) = 11 { required binary metadata; required binary value; }
                optional binary l (GEOMETRY(srid:4326)) = 12;
                optional binary m (GEOGRAPHY(srid:4326,KARNEY)) = 13;
              }
              """);
      assertThat(VersionParser.parse(reader.getFileMetaData().getCreatedBy()).application)
          .isEqualTo("serac");
    }
  }

  @Test
  void onlyRepeatedValuesGetADictionary() throws IOException {
    try (ParquetFileReader reader =
        Footers.open(Sample.write(folder, EVENTS, Map.of(), events(1000)).path())) {
      assertThat(encodings(reader, 0).hasDictionaryPages()).isFalse();
      assertThat(encodings(reader, 1).hasNonDictionaryEncodedPages()).isFalse();
    }
  }

  @Test
  void aSortedKeyWithShortRunsGetsNoDictionary() throws IOException {
    Schema schema = Schema.of(required(1, "key", Simple.LONG));
    List<InternalRow> rows = LongStream.range(0, 1000).mapToObj(i -> Sample.row(i / 4)).toList();

    try (ParquetFileReader reader =
        Footers.open(Sample.write(folder, schema, Map.of(), rows).path())) {
      assertThat(encodings(reader, 0).hasDictionaryPages()).isFalse();
    }
  }

  @Test
  void aFullDictionaryGivesWayToPlainPages() throws IOException {
    Schema schema = Schema.of(required(1, "n", Simple.INT));
    List<InternalRow> rows = IntStream.range(0, 1000).mapToObj(i -> Sample.row(i / 50)).toList();
    Sample sample =
        Sample.write(
            folder, schema, Map.of(DICTIONARY_SIZE.key(), "44", PAGE_ROW_LIMIT.key(), "100"), rows);

    try (ParquetFileReader reader = Footers.open(sample.path())) {
      EncodingStats stats = encodings(reader, 0);
      assertThat(stats.getDataEncodings())
          .map(stats::getNumDataPagesEncodedAs)
          .containsExactly(5, 5);
    }
    assertThat(IcebergReader.vectorized(sample)).isEqualTo(sample.rows());
  }

  @Test
  void pagesEndNearTheirSize() throws IOException {
    Map<String, String> properties = Map.of(PAGE_SIZE.key(), "10000", CODEC.key(), "uncompressed");

    try (ParquetFileReader reader =
        Footers.open(Sample.write(folder, EVENTS, properties, events(3000)).path())) {
      OffsetIndex pages = reader.readOffsetIndex(Footers.firstChunk(reader, 2));
      assertThat(IntStream.range(0, pages.getPageCount() - 1).map(pages::getCompressedPageSize))
          .hasSizeGreaterThan(9)
          .allSatisfy(size -> assertThat(size).isBetween(10_000, 11_500));
    }
  }

  @Test
  void rowGroupsEndNearTheirSize() throws IOException {
    Sample sample =
        Sample.write(folder, EVENTS, Map.of(ROW_GROUP_SIZE.key(), "100000"), events(40_000));

    try (ParquetFileReader reader = Footers.open(sample.path())) {
      List<Long> sizes = Lists.transform(reader.getRowGroups(), BlockMetaData::getCompressedSize);
      assertThat(sizes.subList(0, sizes.size() - 1))
          .hasSizeGreaterThan(3)
          .allSatisfy(size -> assertThat(size).isCloseTo(100_000, withinPercentage(20)));
    }
  }

  @ParameterizedTest
  @CsvSource({"zstd, 10000", "zstd, 70000", "snappy, 10000", "uncompressed, 10000"})
  void theEstimateIsNearTheFinalLength(String codec, int rowCount) {
    try (ParquetWriter writer =
        Sample.open(folder.resolve("f"), EVENTS, Map.of(CODEC.key(), codec))) {
      events(rowCount).forEach(writer::write);

      assertThat(writer.estimatedLength())
          .isCloseTo(writer.finish().length(), withinPercentage(15));
    }
  }

  @Test
  void aFileMayHaveNoRows() throws IOException {
    Sample sample = Sample.write(folder, EVENTS, Map.of(), List.of());

    assertThat(sample.written().splitOffsets()).isEmpty();
    assertThat(IcebergReader.vectorized(sample)).isEmpty();
  }

  private static EncodingStats encodings(ParquetFileReader reader, int column) {
    return Footers.firstChunk(reader, column).getEncodingStats();
  }

  private static List<InternalRow> events(int count) {
    Random random = new Random(1);
    return LongStream.range(0, count)
        .mapToObj(
            id ->
                Sample.row(
                    id,
                    UTF8String.fromString("kind " + random.nextInt(5)),
                    UTF8String.fromString("the request took " + random.nextLong() + " ns")))
        .toList();
  }
}
