package io.serac.spark.parquet.read;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Writes files in memory with Parquet's own writer, which shares no code with our reader. */
final class ExampleFiles {
  private static final Configuration HADOOP = new Configuration(false);

  private ExampleFiles() {}

  interface Options extends Consumer<ExampleParquetWriter.Builder> {}

  /** The columns are in Parquet's schema language; {@code fill} gets each row and its number. */
  static byte[] write(String columns, int rows, Options options, BiConsumer<Group, Integer> fill) {
    MessageType schema = MessageTypeParser.parseMessageType("message table { " + columns + " }");
    Sink sink = new Sink();
    ExampleParquetWriter.Builder builder =
        ExampleParquetWriter.builder(sink).withConf(HADOOP).withType(schema);
    options.accept(builder);
    try (ParquetWriter<Group> writer = builder.build()) {
      for (int row = 0; row < rows; row++) {
        Group group = new SimpleGroup(schema);
        fill.accept(group, row);
        writer.write(group);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return sink.bytes.toByteArray();
  }

  static byte[] write(String columns, int rows, BiConsumer<Group, Integer> fill) {
    return write(columns, rows, defaults -> {}, fill);
  }

  private static final class Sink extends PositionOutputStream implements OutputFile {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    @Override
    public long getPos() {
      return bytes.size();
    }

    @Override
    public void write(int value) {
      bytes.write(value);
    }

    @Override
    public void write(byte[] values, int offset, int length) {
      bytes.write(values, offset, length);
    }

    @Override
    public PositionOutputStream create(long blockSize) {
      return this;
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
      return this;
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
