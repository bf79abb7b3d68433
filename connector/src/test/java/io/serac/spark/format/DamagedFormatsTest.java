package io.serac.spark.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.ContentFile.Format;
import io.serac.core.type.NameMapping;
import io.serac.core.type.Schema;
import io.serac.spark.vector.BatchReader;
import io.serac.spark.vector.ReadRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class DamagedFormatsTest {
  private static final Schema SCHEMA = AllTypes.schema();

  @TempDir private Path folder;

  @ParameterizedTest
  @EnumSource(names = {"ORC", "AVRO"})
  void aFileThatIsCutShortIsCorrupt(Format format) throws IOException {
    TestFile file = TestFile.in(folder, format);
    file.write(SCHEMA, Map.of(), AllTypes.rows(SCHEMA, 1, 400));
    byte[] whole = Files.readAllBytes(file.path());
    ReadRequest request = file.request(SCHEMA.struct(), NameMapping.EMPTY);

    for (int length :
        new int[] {1, 3, 20, 3000, whole.length / 2, whole.length - 16, whole.length - 1}) {
      Files.write(file.path(), Arrays.copyOf(whole, length));

      assertCorrupt(catchThrowable(() -> readAll(file, request, whole.length)), file);
      assertCorrupt(catchThrowable(() -> readAll(file, request, length)), file);
      assertCorrupt(catchThrowable(file::describe), file);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "ORC", "AVRO"})
  void aFileOfAnotherFormatIsCorrupt(Format format) throws IOException {
    TestFile file = TestFile.in(folder, format);
    Files.writeString(file.path(), "id,name\n1,a\n".repeat(50));

    assertCorrupt(catchThrowable(file::describe), file);
    assertCorrupt(catchThrowable(() -> file.read(SCHEMA.struct())), file);
  }

  /** Neither format has checksums throughout, so a changed byte may also pass for other data. */
  @ParameterizedTest
  @CsvSource({
    "ORC, none",
    "ORC, zlib",
    "ORC, zstd",
    "AVRO, uncompressed",
    "AVRO, gzip",
    "AVRO, snappy"
  })
  void changedBytesFailWithOurErrorsAlone(Format format, String codec) throws IOException {
    TestFile file = TestFile.in(folder, format);
    Map<String, String> properties =
        Map.of("write" + format.extension() + ".compression-codec", codec);
    file.write(SCHEMA, properties, AllTypes.rows(SCHEMA, 2, 60));
    byte[] whole = Files.readAllBytes(file.path());
    ReadRequest request = file.request(SCHEMA.struct(), NameMapping.EMPTY);
    Random random = new Random(3);
    int noticed = 0;

    for (int round = 0; round < 200; round++) {
      byte[] damaged = whole.clone();
      damaged[random.nextInt(whole.length)] ^= (byte) random.nextInt(1, 256);
      Files.write(file.path(), damaged);
      Throwable failure = catchThrowable(() -> readAll(file, request, whole.length));
      if (failure != null) {
        assertThat(failure)
            .isInstanceOf(SeracException.class)
            .hasMessageContaining(file.path().toString());
        noticed++;
      }
    }

    assertThat(noticed).isGreaterThan(10);
  }

  private static void readAll(TestFile file, ReadRequest request, long recordedLength) {
    try (BatchReader reader = file.open(request, recordedLength)) {
      while (reader.next()) {
        assertThat(reader.batch().numRows()).isPositive();
      }
    }
  }

  private static void assertCorrupt(Throwable failure, TestFile file) {
    assertThat(failure)
        .hasFieldOrPropertyWithValue("code", ErrorCode.CORRUPT_FILE)
        .hasMessageContaining(file.path().toString());
  }
}
