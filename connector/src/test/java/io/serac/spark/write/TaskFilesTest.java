package io.serac.spark.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.core.metadata.ContentFile;
import io.serac.core.storage.Storage;
import io.serac.core.type.Type;
import io.serac.spark.stored.EncodingWriter;
import io.serac.spark.stored.FileSettings;
import io.serac.spark.stored.FileWriter;
import io.serac.spark.stored.RowEncoder;
import io.serac.spark.testing.Lake;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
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

  @Test
  void aFileThatCannotBeClosedHidesNoErrorAndKeepsNoOtherOpen() throws Exception {
    FileSink usual = sink("parquet");
    FullDisk disk = new FullDisk(new AtomicInteger());
    FileSink sink =
        new FileSink(
            usual.storage(),
            usual.paths(),
            usual.writeId(),
            usual.columns(),
            usual.spec(),
            usual.partitionType(),
            disk,
            usual.metrics(),
            usual.targetSize());

    assertThatThrownBy(
            () ->
                new TaskFiles(sink, null, false)
                    .writeAll(
                        files -> {
                          IntStream.range(0, 3).forEach(partition -> write(files, partition));
                          throw new IllegalStateException("the cause");
                        }))
        .hasMessage("the cause");
    assertThat(disk.closings()).hasValue(3);
  }

  /** Makes files that take rows, and fail when they are closed. */
  private record FullDisk(AtomicInteger closings) implements FileSettings {
    @Override
    public ContentFile.Format format() {
      return ContentFile.Format.AVRO;
    }

    @Override
    public FileWriter newWriter(Storage storage, String path, Type.Struct columns) {
      return new EncodingWriter(
          storage,
          path,
          columns,
          (fields, out) ->
              new RowEncoder() {
                @Override
                public void add(InternalRow row) {}

                @Override
                public long pendingBytes() {
                  return 0;
                }

                @Override
                public long memory() {
                  return 0;
                }

                @Override
                public void close() throws IOException {
                  closings.incrementAndGet();
                  throw new IOException("No space left on device");
                }
              });
    }
  }

  private TaskFiles open(String format, long maxMemory) throws Exception {
    return new TaskFiles(sink(format), null, false, maxMemory);
  }

  private FileSink sink(String format) throws Exception {
    lake.run(
        "CREATE TABLE t (part INT, noise BINARY) PARTITIONED BY (part) TBLPROPERTIES ('write.format.default' = '%s')"
            .formatted(format));
    return FileSink.of(lake.table("t"), CaseInsensitiveStringMap.empty());
  }

  /** The row cannot be compressed, so what is not on the disk is in memory. */
  private void write(TaskFiles files, int partition) {
    byte[] noise = new byte[ROW_BYTES];
    random.nextBytes(noise);
    files.write(new GenericInternalRow(new Object[] {partition, noise}));
  }
}
