package io.serac.spark.parquet.read;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.AesGcmV1;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.EncryptionAlgorithm;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;

class DamagedFilesTest {
  private static final Query NUMBERS = Query.of(Field.optional(1, "n", Type.Simple.LONG));
  private static final byte[] FILE =
      ExampleFiles.write(
          "optional int64 n = 1;",
          100,
          writer -> writer.withDictionaryEncoding(false),
          (group, row) -> group.add("n", (long) row));

  @Test
  void everyTruncationIsNoticed() {
    for (int length = 0; length < FILE.length; length++) {
      assertFails(Arrays.copyOf(FILE, length), ErrorCode.CORRUPT_FILE, MemoryFile.PATH);
    }
  }

  @Test
  void aChangedValueFailsItsChecksum() {
    byte[] damaged = FILE.clone();
    damaged[400] ^= 1;

    assertFails(damaged, ErrorCode.CORRUPT_FILE, "checksum");
  }

  /** Without checksums a value may change unseen, but the rows must be sound enough to look at. */
  @Test
  void randomDamageGivesOurOwnErrorOrReadableRows() {
    int refused = 0;
    for (int seed = 0; seed < Integer.getInteger("serac.test.seeds", 60); seed++) {
      RandomFile file = new RandomFile(seed, 300, false);
      for (int i = 0; i < 60; i++) {
        byte[] damaged = file.bytes.clone();
        int at = file.random.nextInt(damaged.length);
        int end = Math.min(damaged.length, at + file.data.oneOf(List.of(1, 1, 5)));
        Arrays.fill(
            damaged,
            at,
            end,
            (byte) (int) file.data.oneOf(List.of(0, 0x7F, 0xFF, file.random.nextInt())));
        try {
          assertThat(new RandomRequest(file).query().read(damaged).rows())
              .hasSizeLessThanOrEqualTo(file.rows.size());
        } catch (SeracException e) {
          assertThat(e).as("seed %d", seed).hasMessageContaining(MemoryFile.PATH);
          refused++;
        }
      }
    }
    assertThat(refused).isGreaterThan(500);
  }

  @Test
  void aHugeCountInTheFooterAllocatesNothing() {
    // Field 2, a list of 2^31 - 16 structs.
    byte[] footer = {0x29, (byte) 0xFC, (byte) 0xF0, -1, -1, -1, 0x07};

    assertFails(withFooter(footer), ErrorCode.CORRUPT_FILE, "FileMetaData");
  }

  @Test
  void pagesThatEndEarlyAreNotAShortResult() throws IOException {
    FileMetaData footer = footer().setNum_rows(101);
    footer.getRow_groups().get(0).setNum_rows(101);
    firstColumn(footer).setNum_values(101);

    assertFails(withFooter(footer), ErrorCode.CORRUPT_FILE, MemoryFile.PATH);
  }

  @Test
  void refusesOtherCodecsByName() throws IOException {
    FileMetaData footer = footer();
    firstColumn(footer).setCodec(CompressionCodec.BROTLI);

    assertFails(withFooter(footer), ErrorCode.UNSUPPORTED_FEATURE, "BROTLI");
  }

  @Test
  void refusesEncryptionWithEitherKindOfFooter() throws IOException {
    byte[] encryptedFooter = FILE.clone();
    encryptedFooter[FILE.length - 1] = 'E';
    FileMetaData plainFooter =
        footer().setEncryption_algorithm(EncryptionAlgorithm.AES_GCM_V1(new AesGcmV1()));

    assertFails(encryptedFooter, ErrorCode.UNSUPPORTED_FEATURE, "encrypted");
    assertFails(withFooter(plainFooter), ErrorCode.UNSUPPORTED_FEATURE, "encrypted");
  }

  private static void assertFails(byte[] file, ErrorCode code, String words) {
    assertThatThrownBy(() -> NUMBERS.read(file))
        .hasFieldOrPropertyWithValue("code", code)
        .hasMessageContainingAll(MemoryFile.PATH, words);
  }

  private static ColumnMetaData firstColumn(FileMetaData footer) {
    return footer.getRow_groups().get(0).getColumns().get(0).getMeta_data();
  }

  private static FileMetaData footer() throws IOException {
    int length = ByteBuffer.wrap(FILE).order(LITTLE_ENDIAN).getInt(FILE.length - 8);
    return Util.readFileMetaData(new ByteArrayInputStream(FILE, FILE.length - 8 - length, length));
  }

  private static byte[] withFooter(FileMetaData footer) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Util.writeFileMetaData(footer, out);
    return withFooter(out.toByteArray());
  }

  private static byte[] withFooter(byte[] footer) {
    return ByteBuffer.allocate(FILE.length + footer.length + 8)
        .order(LITTLE_ENDIAN)
        .put(FILE)
        .put(footer)
        .putInt(footer.length)
        .put(FILE, 0, 4)
        .array();
  }
}
