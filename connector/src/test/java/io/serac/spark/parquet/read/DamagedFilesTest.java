package io.serac.spark.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.AesGcmV1;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.EncryptionAlgorithm;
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
      RandomFile file =
          new RandomFile(seed, 300, writer -> writer.withPageWriteChecksumEnabled(false));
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
  void aHugeCountInTheFooterAllocatesNothing() throws IOException {
    // Field 2, a list of 2^31 - 16 structs.
    byte[] footer = {0x29, (byte) 0xFC, (byte) 0xF0, -1, -1, -1, 0x07};

    assertFails(new EditedFile(FILE).withFooter(footer), ErrorCode.CORRUPT_FILE, "FileMetaData");
  }

  @Test
  void pagesThatEndEarlyAreNotAShortResult() throws IOException {
    EditedFile file = new EditedFile(FILE);
    file.footer.setNum_rows(101).getRow_groups().get(0).setNum_rows(101);
    file.firstColumn().setNum_values(101);

    assertFails(file.bytes(), ErrorCode.CORRUPT_FILE, MemoryFile.PATH);
  }

  @Test
  void refusesOtherCodecsByName() throws IOException {
    EditedFile file = new EditedFile(FILE);
    file.firstColumn().setCodec(CompressionCodec.BROTLI);

    assertFails(file.bytes(), ErrorCode.UNSUPPORTED_FEATURE, "BROTLI");
  }

  @Test
  void refusesEncryptionWithEitherKindOfFooter() throws IOException {
    byte[] encryptedFooter = FILE.clone();
    encryptedFooter[FILE.length - 1] = 'E';
    EditedFile plainFooter = new EditedFile(FILE);
    plainFooter.footer.setEncryption_algorithm(EncryptionAlgorithm.AES_GCM_V1(new AesGcmV1()));

    assertFails(encryptedFooter, ErrorCode.UNSUPPORTED_FEATURE, "encrypted");
    assertFails(plainFooter.bytes(), ErrorCode.UNSUPPORTED_FEATURE, "encrypted");
  }

  private static void assertFails(byte[] file, ErrorCode code, String words) {
    assertThatThrownBy(() -> NUMBERS.read(file))
        .hasFieldOrPropertyWithValue("code", code)
        .hasMessageContainingAll(MemoryFile.PATH, words);
  }
}
