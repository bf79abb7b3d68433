package io.serac.spark.parquet.read.file;

import static com.google.common.base.Verify.verify;

import io.serac.core.error.ErrorCode;
import io.serac.spark.parquet.read.decode.Decoders;
import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** One column of one row group, and the indexes that describe it. */
public final class Chunk {
  private static final int MAX_BLOOM_HEADER_BYTES = 256;
  private static final int PIECE_BYTES = 8 << 20;

  final FileBytes file;
  private final FileField leaf;
  private final ColumnChunk column;
  private final int rows;
  private final ByteRange range;
  private @Nullable List<PageLocation> pages;

  Chunk(FileBytes file, FileField leaf, ColumnChunk column, int rows) {
    this.file = file;
    this.leaf = leaf;
    this.column = column;
    this.rows = rows;
    this.range = rangeOf(column);
    if (column.isSetFile_path() && !column.getFile_path().isEmpty()) {
      throw ErrorCode.UNSUPPORTED_FEATURE.error(
          "File %s keeps column %s in another file. Rewrite it as one.", file.path(), leaf.path());
    }
    long values = metadata().getNum_values();
    verify(
        range.isWithin(file.length())
            && metadata().getType() == leaf.element().getType()
            && (leaf.depth().repetition() == 0 ? values == rows : values >= rows),
        "the metadata of column %s does not fit its row group",
        leaf.path());
  }

  static ByteRange rangeOf(ColumnChunk column) {
    verify(column.isSetMeta_data(), "a column has no metadata");
    ColumnMetaData metadata = column.getMeta_data();
    long dictionary = metadata.getDictionary_page_offset();
    long data = metadata.getData_page_offset();
    long start = dictionary > 0 && dictionary < data ? dictionary : data;
    return new ByteRange(start, start + metadata.getTotal_compressed_size());
  }

  public FileField leaf() {
    return leaf;
  }

  public ColumnMetaData metadata() {
    return column.getMeta_data();
  }

  public int rows() {
    return rows;
  }

  public ByteRange range() {
    return range;
  }

  /** The chunk's bytes as they are stored, read a piece at a time. */
  public Iterable<byte[]> content() {
    return () ->
        LongStream.iterate(
                range.start(), start -> start < range.end(), start -> start + PIECE_BYTES)
            .mapToObj(
                start ->
                    file.read(new ByteRange(start, Math.min(range.end(), start + PIECE_BYTES))))
            .iterator();
  }

  /** The header and bits of a bloom filter whose length the footer states. */
  public byte[] bloomFilterBytes() {
    long start = metadata().getBloom_filter_offset();
    return file.read(new ByteRange(start, start + metadata().getBloom_filter_length()));
  }

  /** Whether the dictionary is known to hold every value of the chunk. */
  public boolean isAllInDictionary() {
    if (metadata().getEncoding_statsSize() > 0) {
      return metadata().getEncoding_stats().stream()
          .filter(pages -> pages.getPage_type() != PageType.DICTIONARY_PAGE)
          .allMatch(pages -> Decoders.usesDictionary(pages.getEncoding()));
    }
    // Only this older name tells a dictionary page from data pages that fell back to PLAIN.
    List<Encoding> encodings = metadata().getEncodings();
    return encodings.contains(Encoding.PLAIN_DICTIONARY)
        && EnumSet.of(Encoding.PLAIN_DICTIONARY, Encoding.RLE, Encoding.BIT_PACKED)
            .containsAll(encodings);
  }

  public Optional<ByteRange> offsetIndexRange() {
    return optionalRange(column.getOffset_index_offset(), column.getOffset_index_length());
  }

  public Optional<ByteRange> columnIndexRange() {
    return optionalRange(column.getColumn_index_offset(), column.getColumn_index_length());
  }

  private static Optional<ByteRange> optionalRange(long start, int length) {
    return start > 0 && length > 0
        ? Optional.of(new ByteRange(start, start + length))
        : Optional.empty();
  }

  /** Where the data pages are. Empty if the file has no offset index. */
  public List<PageLocation> pages() {
    if (pages == null) {
      pages = offsetIndexRange().map(this::readOffsetIndex).orElse(List.of());
    }
    return pages;
  }

  private List<PageLocation> readOffsetIndex(ByteRange index) {
    List<PageLocation> all = Thrift.parse(new OffsetIndex(), file.read(index)).getPage_locations();
    long offset = range.start();
    long row = 0;
    for (PageLocation page : all) {
      verify(
          page.getOffset() >= offset
              && page.getCompressed_page_size() > 0
              && page.getFirst_row_index() >= row
              && page.getFirst_row_index() <= (offset == range.start() ? 0 : rows),
          "the offset index of column %s is out of order",
          leaf.path());
      offset = page.getOffset() + page.getCompressed_page_size();
      row = page.getFirst_row_index();
    }
    return all;
  }

  /** The first row of one of the {@link #pages}; after the last, the row count. */
  public int firstRowOf(int page) {
    return page < pages().size() ? (int) pages().get(page).getFirst_row_index() : rows;
  }

  /** The statistics of each of the {@link #pages}. */
  public Optional<ColumnIndex> readColumnIndex() {
    return columnIndexRange()
        .filter(index -> !pages().isEmpty())
        .map(index -> Thrift.parse(new ColumnIndex(), file.read(index)));
  }

  public Optional<BloomFilter> readBloomFilter() {
    long start = metadata().getBloom_filter_offset();
    if (start <= 0) {
      return Optional.empty();
    }
    int known = Math.max(metadata().getBloom_filter_length(), MAX_BLOOM_HEADER_BYTES);
    byte[] bytes = file.read(new ByteRange(start, Math.min(file.length(), start + known)));
    ByteArrayInputStream in = new ByteArrayInputStream(bytes);
    BloomFilterHeader header = Thrift.parse(new BloomFilterHeader(), in, bytes.length);
    if (!header.getAlgorithm().isSetBLOCK()
        || !header.getHash().isSetXXHASH()
        || !header.getCompression().isSetUNCOMPRESSED()) {
      return Optional.empty();
    }
    int from = bytes.length - in.available();
    int size = header.getNumBytes();
    verify(size > 0 && size % 32 == 0, "a bloom filter has %s bytes", size);
    return Optional.of(
        new BlockSplitBloomFilter(
            size <= in.available()
                ? Arrays.copyOfRange(bytes, from, from + size)
                : file.read(new ByteRange(start + from, start + from + size))));
  }
}
