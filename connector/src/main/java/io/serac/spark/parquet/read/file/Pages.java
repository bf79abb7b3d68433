package io.serac.spark.parquet.read.file;

import static com.google.common.base.Verify.verify;
import static java.util.Objects.requireNonNull;

import java.util.List;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Finds the pages of a column that hold wanted rows, in one row group after another. */
public final class Pages {
  private static final int SCAN_READ_AHEAD = 1 << 20;

  private final PageInput data;
  private final PageInput indexedDictionary;
  private @Nullable Chunk chunk;

  /** Empty if pages are found by walking from header to header. */
  private List<PageLocation> index = List.of();

  private int nextPage;
  private long entriesPassed;

  /** The header of the first page, read in search of a dictionary that was not there. */
  private @Nullable PageHeader peeked;

  public Pages(FileBytes file, Decompressor decompressor) {
    data = new PageInput(file, decompressor);
    indexedDictionary = new PageInput(file, decompressor);
  }

  /**
   * Moves to the next row group's chunk.
   *
   * @param selective whether enough rows may be skipped to make the offset index worth reading
   * @param maxReadAhead the most bytes to hold beyond the page in hand
   */
  public void open(Chunk next, boolean selective, int maxReadAhead) {
    chunk = next;
    index = selective ? next.pages() : List.of();
    nextPage = 0;
    entriesPassed = 0;
    peeked = null;
    ByteRange range = next.range();
    data.input.open(range, isIndexed() ? 0 : SCAN_READ_AHEAD, maxReadAhead);
    ByteRange front =
        new ByteRange(range.start(), isIndexed() ? index.get(0).getOffset() : range.start());
    indexedDictionary.input.open(front, maxReadAhead, maxReadAhead);
  }

  public boolean isIndexed() {
    return !index.isEmpty();
  }

  /** The bytes fetched of the present chunk. */
  public long bytesRead() {
    return data.input.bytesRead() + indexedDictionary.input.bytesRead();
  }

  /** Call once for a chunk; unless it {@link #isIndexed}, before any data page. */
  public @Nullable Page readDictionary() {
    PageInput from = isIndexed() ? indexedDictionary : data;
    if (from.input.remaining() == 0) {
      return null;
    }
    PageHeader header = from.readHeader();
    if (header.getType() == PageType.DICTIONARY_PAGE) {
      return from.readDictionary(requireNonNull(chunk), header);
    }
    peeked = header;
    return null;
  }

  /** The next data page that may hold {@code row} or later rows, or null after the last. */
  public @Nullable Page next(int row) {
    return isIndexed() ? lookUp(requireNonNull(chunk), row) : walk(requireNonNull(chunk), row);
  }

  private @Nullable Page lookUp(Chunk chunk, int row) {
    while (nextPage < index.size() && chunk.firstRowOf(nextPage + 1) <= row) {
      nextPage++;
    }
    if (nextPage == index.size()) {
      return null;
    }
    PageLocation location = index.get(nextPage);
    int firstRow = chunk.firstRowOf(nextPage);
    int endRow = chunk.firstRowOf(++nextPage);
    data.input.moveTo(location.getOffset());
    data.input.fetch(location.getCompressed_page_size());
    PageHeader header = data.readHeader();
    int entries = PageInput.entries(header);
    verify(
        isRepeated(chunk)
            ? entries >= endRow - firstRow && entries <= chunk.metadata().getNum_values()
            : entries == endRow - firstRow,
        "a page of column %s disagrees with the offset index",
        chunk.leaf().path());
    return data.readData(chunk, header, firstRow, endRow);
  }

  private @Nullable Page walk(Chunk chunk, int row) {
    long total = chunk.metadata().getNum_values();
    while (entriesPassed < total) {
      PageHeader header = peeked == null ? data.readHeader() : peeked;
      peeked = null;
      int entries = PageInput.entries(header);
      verify(
          entries >= 0 && entries <= total - entriesPassed,
          "the pages of column %s hold more values than its metadata says",
          chunk.leaf().path());
      entriesPassed += entries;
      if (entries > 0 && isRepeated(chunk)) {
        return data.readData(chunk, header, Page.UNKNOWN_ROW, Page.UNKNOWN_ROW);
      } else if (entries > 0 && entriesPassed > row) {
        return data.readData(chunk, header, (int) entriesPassed - entries, (int) entriesPassed);
      }
      data.skipBody(header);
    }
    return null;
  }

  private static boolean isRepeated(Chunk chunk) {
    return chunk.leaf().depth().repetition() > 0;
  }
}
