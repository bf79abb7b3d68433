package io.serac.spark.parquet.write;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.LocalInputFile;

/**
 * Looks into files with parquet-hadoop, which here verifies the checksums of the pages it reads.
 */
final class Footers {
  private Footers() {}

  static ParquetReadOptions.Builder options() {
    return ParquetReadOptions.builder(new PlainParquetConfiguration())
        .usePageChecksumVerification();
  }

  static ParquetFileReader open(Path path) throws IOException {
    return open(path, options());
  }

  static ParquetFileReader open(Path path, ParquetReadOptions.Builder options) throws IOException {
    return ParquetFileReader.open(new LocalInputFile(path), options.build());
  }

  static ColumnChunkMetaData firstChunk(ParquetFileReader reader, int column) {
    return reader.getRowGroups().get(0).getColumns().get(column);
  }
}
