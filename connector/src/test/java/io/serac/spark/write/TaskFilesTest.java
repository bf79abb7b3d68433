package io.serac.spark.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.metadata.ContentFile;
import io.serac.spark.testing.Lake;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TaskFilesTest {
  private static final int ROW_BYTES = 1000;

  private final Random random = new Random(1);
  private Lake lake;

  @BeforeEach
  void start(@TempDir Path warehouse) {
    lake = Lake.in(warehouse);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void holdsNoMoreRowsThanItsMemoryAllows(String format) throws Exception {
    int limit = 2 << 20;
    int rows = 10_000;
    try (TaskFiles files = open(format, limit)) {
      for (int row = 1; row <= rows; row++) {
        write(files, row % 8);
        if (row % 500 == 0) {
          long stored = lake.files().stream().mapToLong(file -> file.toFile().length()).sum();
          assertThat((long) row * ROW_BYTES - stored).isLessThan(limit);
        }
      }

      List<ContentFile> written = files.finish();
      assertThat(written).hasSizeBetween(9, 100);
      assertThat(written.stream().mapToLong(ContentFile::recordCount).sum()).isEqualTo(rows);
    }
  }

  @Test
  void neverEndsItsOnlyFileForMemory() throws Exception {
    try (TaskFiles files = open("parquet", 1)) {
      IntStream.range(0, 1000).forEach(row -> write(files, 0));

      assertThat(files.finish()).hasSize(1);
    }
  }

  @Test
  void keepsManySmallParquetFilesOpen() throws Exception {
    try (TaskFiles files = open("parquet", 64 << 20)) {
      List<Path> before = lake.files();
      IntStream.range(0, 6000).forEach(row -> write(files, row % 2000));

      assertThat(lake.files()).isEqualTo(before);
    }
  }

  private TaskFiles open(String format, long maxMemory) throws Exception {
    lake.run(
        "CREATE TABLE t (part INT, noise BINARY) PARTITIONED BY (part) TBLPROPERTIES ('write.format.default' = '%s')"
            .formatted(format));
    return new TaskFiles(
        FileSink.of(lake.table("t"), CaseInsensitiveStringMap.empty()), null, false, maxMemory);
  }

  /** The row cannot be compressed, so what is not on the disk is in memory. */
  private void write(TaskFiles files, int partition) {
    byte[] noise = new byte[ROW_BYTES];
    random.nextBytes(noise);
    files.write(new GenericInternalRow(new Object[] {partition, noise}));
  }
}
