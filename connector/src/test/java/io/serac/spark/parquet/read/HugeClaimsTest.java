package io.serac.spark.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Condition;
import io.serac.core.metadata.ContentFile.Format;
import io.serac.core.storage.InputFile;
import io.serac.core.storage.LocalStorage;
import io.serac.core.storage.Storage;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.spark.format.FileFormats;
import io.serac.spark.parquet.read.EditedFile.Part;
import io.serac.spark.testing.Allocation;
import io.serac.spark.vector.BatchReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Small files whose numbers, if believed, would fill the heap or the stack. */
class HugeClaimsTest {
  private static final String CODECS = "io.serac.spark.parquet.read.RandomFile#CODECS";
  private static final Field CONTENT = Field.optional(1, "content", Type.Simple.BINARY);
  private static final int HUGE = 200 << 20;

  @ParameterizedTest
  @FieldSource(CODECS)
  void aPageIsNoLargerThanItsBytesBearOut(CompressionCodecName codec) throws IOException {
    byte[] noise = new byte[8000];
    new Random(1).nextBytes(noise);
    EditedFile file = new EditedFile(holding(noise, codec));
    InputStream pages = new ByteArrayInputStream(file.get(Part.PAGES, file.columns().get(0)));
    PageHeader header = Util.readPageHeader(pages).setUncompressed_page_size(HUGE);
    ByteArrayOutputStream edited = new ByteArrayOutputStream();
    Util.writePageHeader(header, edited);
    pages.transferTo(edited);
    file.set(Part.PAGES, file.columns().get(0), edited.toByteArray());
    file.firstColumn().setTotal_uncompressed_size(HUGE);

    assertRefused(Query.of(CONTENT), file.bytes(), ErrorCode.CORRUPT_FILE, "impossible size");
  }

  @ParameterizedTest
  @FieldSource(CODECS)
  void aPageThatShrankAsFarAsItCanIsRead(CompressionCodecName codec) {
    byte[] zeros = new byte[5 << 20];

    assertThat(Query.of(CONTENT).read(holding(zeros, codec)).column(1))
        .containsExactly(io.serac.core.type.Bytes.wrap(zeros));
  }

  @Test
  void anOffsetThatOverflowsLiesOutsideTheFile() throws IOException {
    EditedFile file = decimals();
    file.columns().get(0).setOffset_index_offset(Long.MAX_VALUE).setOffset_index_length(HUGE);

    assertRefused(oneDecimal(), file.bytes(), ErrorCode.CORRUPT_FILE, "shorter");
  }

  @Test
  void aValueIsNotPaddedToAHugeLengthForABloomFilter() throws IOException {
    EditedFile file = decimals();
    file.footer.getSchema().get(1).setType_length(HUGE);

    assertRefused(oneDecimal(), file.bytes(), ErrorCode.CORRUPT_FILE, "middle of its values");
  }

  @Test
  void aLongNameIsNotRepeatedForEveryFieldInside() throws IOException {
    EditedFile file = decimals();
    file.footer.setRow_groups(List.of()).setNum_rows(0);
    List<SchemaElement> schema = file.footer.getSchema();
    schema.get(0).setNum_children(2);
    schema.add(new SchemaElement("g".repeat(100_000)).setNum_children(3000));
    schema.addAll(Collections.nCopies(3000, schema.get(1).deepCopy().setField_id(2)));
    byte[] bytes = file.bytes();

    Allocation.assertSmall(() -> assertThat(oneDecimal().read(bytes).rows()).isEmpty());
  }

  @Test
  void longListsMakeForShortBatches() throws IOException {
    EditedFile file =
        new EditedFile(
            ExampleFiles.write("repeated int32 n;", 100, (group, row) -> group.add("n", 0)));
    file.firstColumn().setNum_values(100 + (40 << 20));
    Query lists = Query.of(Field.optional(1, "n", new Type.ListOf(2, Type.Simple.INT, true)));

    try (BatchReader reader =
        FileFormats.open(Format.PARQUET, new MemoryFile(file.bytes()), lists.byName().request())) {
      assertThat(reader.next()).isTrue();
      assertThat(reader.batch().numRows()).isEqualTo(10);
    }
  }

  @Test
  void aFooterHasALimitHoweverLargeItsFile(@TempDir Path folder) throws IOException {
    Path path = folder.resolve("sparse.parquet");
    try (FileChannel out =
        FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      out.write(ByteBuffer.wrap(new byte[] {1, 0, 0, 16, 'P', 'A', 'R', '1'}), 300 << 20);
    }
    InputFile file = new LocalStorage().open(path.toString(), Storage.UNKNOWN_LENGTH);

    assertThatThrownBy(() -> FileFormats.open(Format.PARQUET, file, Query.of(CONTENT).request()))
        .hasFieldOrPropertyWithValue("code", ErrorCode.LIMIT_EXCEEDED);
  }

  @Test
  void aVariantOfAnyDepthGivesOurOwnError() {
    // Arrays of one element, with offsets of four bytes, around a null.
    ByteBuffer nested = ByteBuffer.allocate(1_000_001).order(ByteOrder.LITTLE_ENDIAN);
    while (nested.remaining() > 1) {
      nested.put((byte) 0x0F).put((byte) 1).putInt(0).putInt(nested.remaining() - Integer.BYTES);
    }
    byte[] file =
        ExampleFiles.write(
            """
            optional group v = 1 { required binary metadata;
              optional group typed_value { required group a { optional binary value; } } }""",
            1,
            (group, row) ->
                group
                    .addGroup("v")
                    .append("metadata", Binary.fromConstantByteArray(new byte[] {1, 0, 0}))
                    .addGroup("typed_value")
                    .addGroup("a")
                    .add("value", Binary.fromConstantByteArray(nested.array())));
    Query query = Query.of(Field.optional(1, "v", Type.Simple.VARIANT));

    assertRefused(query, file, ErrorCode.LIMIT_EXCEEDED, "nested too deeply");
  }

  private static byte[] holding(byte[] value, CompressionCodecName codec) {
    return ExampleFiles.write(
        "required binary content = 1;",
        1,
        writer -> writer.withCompressionCodec(codec).withDictionaryEncoding(false),
        (group, row) -> group.add("content", Binary.fromConstantByteArray(value)));
  }

  private static EditedFile decimals() throws IOException {
    return new EditedFile(
        ExampleFiles.write(
            "required fixed_len_byte_array(1) n (DECIMAL(2,0)) = 1;",
            9,
            writer -> writer.withBloomFilterEnabled(true).withMaxBloomFilterBytes(1024),
            (group, row) ->
                group.add("n", Binary.fromConstantByteArray(new byte[] {row.byteValue()}))));
  }

  private static Query oneDecimal() {
    return Query.of(Field.optional(1, "n", new Type.Decimal(2, 0)))
        .where(1, Condition.equalTo(BigDecimal.ONE));
  }

  private static void assertRefused(Query query, byte[] file, ErrorCode code, String words) {
    Allocation.assertSmall(
        () ->
            assertThatThrownBy(() -> query.read(file))
                .hasFieldOrPropertyWithValue("code", code)
                .hasMessageContainingAll(MemoryFile.PATH, words));
  }
}
