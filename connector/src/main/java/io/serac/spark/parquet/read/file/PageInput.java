package io.serac.spark.parquet.read.file;

import static com.google.common.base.Verify.verify;

import io.serac.spark.parquet.read.decode.ByteCursor;
import io.serac.spark.parquet.read.decode.Decoders;
import io.serac.spark.vector.Capacity;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;

/** Reads pages from a column chunk into one reused buffer, checking their sizes and checksums. */
final class PageInput {

  /** Below this size a page is believed even against its chunk's total, which may be wrong. */
  private static final int HARMLESS_BYTES = 4 << 20;

  private static final int MAX_HEADER_BYTES = 16 << 20;
  private static final String IMPOSSIBLE_SIZE = "a page of column %s has an impossible size";

  final ChunkInput input;
  private final Decompressor decompressor;
  private byte[] buffer = {};

  PageInput(FileBytes file, Decompressor decompressor) {
    this.input = new ChunkInput(file);
    this.decompressor = decompressor;
  }

  PageHeader readHeader() {
    return Thrift.parse(new PageHeader(), input, Math.min(input.remaining(), MAX_HEADER_BYTES));
  }

  void skipBody(PageHeader header) {
    input.moveTo(input.position() + header.getCompressed_page_size());
  }

  Page readDictionary(Chunk chunk, PageHeader header) {
    DictionaryPageHeader dictionary = header.getDictionary_page_header();
    ByteCursor body = readBody(chunk, header, 0, true);
    int count = dictionary.getNum_values();
    verify(count >= 0 && count <= body.remaining(), "a dictionary has too few entries");
    return new Page(count, null, null, Encoding.PLAIN, body, 0, 0);
  }

  Page readData(Chunk chunk, PageHeader header, int firstRow, int endRow) {
    FileField.Depth depth = chunk.leaf().depth();
    int count = entries(header);
    if (header.getType() == PageType.DATA_PAGE) {
      DataPageHeader data = header.getData_page_header();
      ByteCursor body = readBody(chunk, header, 0, true);
      return new Page(
          count,
          Decoders.levels(data.getRepetition_level_encoding(), depth.repetition(), count, body),
          Decoders.levels(data.getDefinition_level_encoding(), depth.defined(), count, body),
          data.getEncoding(),
          body,
          firstRow,
          endRow);
    }
    DataPageHeaderV2 data = header.getData_page_header_v2();
    int repetitionBytes = data.getRepetition_levels_byte_length();
    int definitionBytes = data.getDefinition_levels_byte_length();
    ByteCursor body =
        readBody(chunk, header, repetitionBytes + definitionBytes, data.isIs_compressed());
    return new Page(
        count,
        Decoders.runLevels(depth.repetition(), count, body.slice(repetitionBytes)),
        Decoders.runLevels(depth.defined(), count, body.slice(definitionBytes)),
        data.getEncoding(),
        body,
        firstRow,
        endRow);
  }

  /** The entries of a data page, nulls included. Other pages have none. */
  static int entries(PageHeader header) {
    return switch (header.getType()) {
      case DATA_PAGE -> header.getData_page_header().getNum_values();
      case DATA_PAGE_V2 -> header.getData_page_header_v2().getNum_values();
      case DICTIONARY_PAGE, INDEX_PAGE -> 0;
    };
  }

  /** The first {@code raw} bytes, a version 2 page's levels, are never compressed. */
  private ByteCursor readBody(Chunk chunk, PageHeader header, int raw, boolean compressed) {
    int length = header.getCompressed_page_size();
    int size = header.getUncompressed_page_size();
    verify(
        raw >= 0
            && raw <= Math.min(length, size)
            && size <= Math.max(HARMLESS_BYTES, chunk.metadata().getTotal_uncompressed_size()),
        IMPOSSIBLE_SIZE,
        chunk.leaf().path());
    int from = input.fetch(length);
    byte[] stored = input.buffer();
    if (header.isSetCrc()) {
      CRC32 crc = new CRC32();
      crc.update(stored, from, length);
      verify(
          (int) crc.getValue() == header.getCrc(),
          "a page of column %s fails its checksum",
          chunk.leaf().path());
    }
    CompressionCodec codec =
        compressed ? chunk.metadata().getCodec() : CompressionCodec.UNCOMPRESSED;
    verify(
        size <= Math.max(HARMLESS_BYTES, buffer.length)
            || decompressor.mayHold(codec, stored, from + raw, length - raw, size - raw),
        IMPOSSIBLE_SIZE,
        chunk.leaf().path());
    buffer = Capacity.atLeast(buffer, (long) size + ByteCursor.PADDING);
    System.arraycopy(stored, from, buffer, 0, raw);
    decompressor.decompress(codec, stored, from + raw, length - raw, buffer, raw, size - raw);
    skipBody(header);
    return new ByteCursor(buffer, 0, size);
  }
}
