package io.serac.spark.upkeep;

import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Positions;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Split;
import io.serac.core.storage.InputFile;
import io.serac.core.storage.LocalStorage;
import io.serac.core.storage.Storage;
import io.serac.core.type.Bytes;
import io.serac.core.type.Schema;
import io.serac.spark.format.FileFormats;
import io.serac.spark.parquet.write.ParquetProperties;
import io.serac.spark.parquet.write.ParquetSettings;
import io.serac.spark.read.FileSource;
import io.serac.spark.read.RowFilter;
import io.serac.spark.read.SplitReader;
import io.serac.spark.stored.FileWriter;
import io.serac.spark.stored.WrittenFile;
import io.serac.spark.vector.BatchReader;
import io.serac.spark.vector.ReadRequest;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.spark.SparkFiles;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Some of a table's rows as a Parquet file in memory, which a task encodes again and again. */
final class Sample {
  private static final int MAX_BYTES = 16 << 20;
  private static final int MAX_ROWS = 400_000;
  private static final int READS = 3;

  private final Schema schema;
  private final int batchSize;
  private final Encoded rows;

  /** A file's content, and what its writer said of it. */
  record Encoded(Bytes content, WrittenFile written) {}

  /** Takes an equal part from the start of each file. */
  Sample(FileSource source, List<PlannedFile> files, Schema schema) {
    this.schema = schema;
    this.batchSize = source.batchSize();
    this.rows =
        write(
            Map.of(ParquetProperties.CODEC.key(), "uncompressed"),
            writer -> {
              for (int i = 0; i < files.size(); i++) {
                long limit = (long) MAX_BYTES * (i + 1) / files.size();
                take(source, files.get(i), writer, MAX_ROWS / files.size(), limit);
              }
            });
  }

  private void take(FileSource source, PlannedFile file, FileWriter into, int count, long limit) {
    try (BatchReader reader =
        new SplitReader(
            source, Split.whole(file), schema.struct(), RowFilter.NONE, new Positions())) {
      for (int taken = 0; reader.next(); ) {
        for (int row = 0; row < reader.batch().numRows(); row++) {
          into.write(reader.batch().getRow(row));
          if (++taken >= count || into.estimatedLength() >= limit) {
            return;
          }
        }
      }
    }
  }

  Encoded encode(Map<String, String> properties) {
    return write(properties, writer -> read(rows, writer::write));
  }

  /** The quickest of a few reads of every column. */
  long readNanos(Encoded file) {
    long least = Long.MAX_VALUE;
    for (int i = 0; i < READS; i++) {
      long start = System.nanoTime();
      read(file, batch -> {});
      least = Math.min(least, System.nanoTime() - start);
    }
    return least;
  }

  private void read(Encoded file, Consumer<ColumnarBatch> action) {
    ReadRequest all = ReadRequest.whole(schema.struct(), file.written().length(), batchSize);
    try (BatchReader reader =
        FileFormats.open(
            ContentFile.Format.PARQUET, InputFile.of("the sample", file.content().array()), all)) {
      while (reader.next()) {
        action.accept(reader.batch());
      }
    }
  }

  /**
   * The file passes through Spark's scratch folder, which is private and goes with the executor.
   */
  private Encoded write(Map<String, String> properties, Consumer<FileWriter> rows) {
    Storage disk = new LocalStorage();
    String path = SparkFiles.getRootDirectory() + "/serac-sample-" + UUID.randomUUID();
    try (FileWriter writer =
        ParquetSettings.of(schema, properties).newWriter(disk, path, schema.struct())) {
      rows.accept(writer);
      WrittenFile written = writer.finish();
      return new Encoded(Bytes.wrap(disk.read(path, written.length())), written);
    } finally {
      disk.delete(path);
    }
  }
}
