package io.serac.spark.parquet.read;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.common.primitives.Bytes;
import io.serac.spark.parquet.read.file.ByteRange;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;

/** A copy of a file in which the footer, and parts of the first row group, can be replaced. */
final class EditedFile {
  final FileMetaData footer;
  private byte[] body;

  enum Part {
    PAGES,
    OFFSET_INDEX,
    COLUMN_INDEX,
    BLOOM_FILTER
  }

  EditedFile(byte[] file) throws IOException {
    int length = ByteBuffer.wrap(file).order(LITTLE_ENDIAN).getInt(file.length - 8);
    body = Arrays.copyOf(file, file.length - 8 - length);
    footer = Util.readFileMetaData(new ByteArrayInputStream(file, body.length, length));
  }

  List<ColumnChunk> columns() {
    return footer.getRow_groups().get(0).getColumns();
  }

  ColumnMetaData firstColumn() {
    return columns().get(0).getMeta_data();
  }

  /** Empty if the column has no such part. */
  byte[] get(Part part, ColumnChunk column) {
    ByteRange range = rangeOf(part, column);
    return Arrays.copyOfRange(body, (int) range.start(), (int) range.end());
  }

  private static ByteRange rangeOf(Part part, ColumnChunk column) {
    ColumnMetaData metadata = column.getMeta_data();
    return switch (part) {
      case PAGES ->
          range(
              metadata.isSetDictionary_page_offset()
                  ? metadata.getDictionary_page_offset()
                  : metadata.getData_page_offset(),
              metadata.getTotal_compressed_size());
      case OFFSET_INDEX -> range(column.getOffset_index_offset(), column.getOffset_index_length());
      case COLUMN_INDEX -> range(column.getColumn_index_offset(), column.getColumn_index_length());
      case BLOOM_FILTER ->
          range(metadata.getBloom_filter_offset(), metadata.getBloom_filter_length());
    };
  }

  private static ByteRange range(long start, long length) {
    return new ByteRange(start, start + length);
  }

  /** A part of another length goes to the end, so that all other offsets stay right. */
  void set(Part part, ColumnChunk column, byte[] bytes) {
    ByteRange old = rangeOf(part, column);
    if (old.length() == bytes.length) {
      System.arraycopy(bytes, 0, body, (int) old.start(), bytes.length);
      return;
    }
    ColumnMetaData metadata = column.getMeta_data();
    int end = body.length;
    switch (part) {
      case PAGES -> {
        metadata.setData_page_offset(end).setTotal_compressed_size(bytes.length);
        metadata.unsetDictionary_page_offset();
        column.unsetOffset_index_length();
      }
      case OFFSET_INDEX -> column.setOffset_index_offset(end).setOffset_index_length(bytes.length);
      case COLUMN_INDEX -> column.setColumn_index_offset(end).setColumn_index_length(bytes.length);
      case BLOOM_FILTER ->
          metadata.setBloom_filter_offset(end).setBloom_filter_length(bytes.length);
    }
    body = Bytes.concat(body, bytes);
  }

  byte[] footerBytes() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Util.writeFileMetaData(footer, out);
    return out.toByteArray();
  }

  byte[] bytes() throws IOException {
    return withFooter(footerBytes());
  }

  byte[] withFooter(byte[] other) {
    return ByteBuffer.allocate(body.length + other.length + 8)
        .order(LITTLE_ENDIAN)
        .put(body)
        .put(other)
        .putInt(other.length)
        .put(body, 0, 4)
        .array();
  }
}
