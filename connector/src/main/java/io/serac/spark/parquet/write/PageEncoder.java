package io.serac.spark.parquet.write;

import java.io.IOException;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Encodes, compresses and checksums pages. The columns of a file share its working memory. */
final class PageEncoder implements AutoCloseable {
  private final boolean isV1;
  private final Compressor compressor;
  private final ByteSink body = new ByteSink();
  private final ByteSink compressed = new ByteSink();
  private final ByteSink header = new ByteSink();
  private int[] ids = {};

  PageEncoder(ParquetSettings settings) {
    this.isV1 = settings.pageVersion() == ParquetSettings.PageVersion.V1;
    this.compressor = new Compressor(settings.codec(), settings.level());
  }

  /** Encodes a page with the dictionary if that takes its values, else plainly. */
  Page dataPage(PendingPage page, int rowCount, @Nullable Dictionary dictionary)
      throws IOException {
    body.clear();
    page.repetitions().drainTo(body, page.entryCount(), isV1);
    int repetitionBytes = body.size();
    page.definitions().drainTo(body, page.entryCount(), isV1);
    int levelBytes = body.size();
    Encoding encoding = writeValues(page.values(), dictionary);
    if (isV1) {
      DataPageHeader data =
          new DataPageHeader(page.entryCount(), encoding, Encoding.RLE, Encoding.RLE);
      return seal(new PageHeader().setType(PageType.DATA_PAGE).setData_page_header(data), 0);
    }
    DataPageHeaderV2 data =
        new DataPageHeaderV2(
            page.entryCount(),
            page.nullCount(),
            rowCount,
            encoding,
            levelBytes - repetitionBytes,
            repetitionBytes);
    return seal(
        new PageHeader().setType(PageType.DATA_PAGE_V2).setData_page_header_v2(data), levelBytes);
  }

  private Encoding writeValues(ValueBuffer values, @Nullable Dictionary dictionary) {
    if (dictionary != null) {
      if (ids.length < values.count) {
        ids = new int[values.count];
      }
      if (dictionary.encode(values, ids)) {
        body.write(dictionary.idWidth());
        HybridEncoder.encode(ids, values.count, dictionary.idWidth(), body);
        return isV1 ? Encoding.PLAIN_DICTIONARY : Encoding.RLE_DICTIONARY;
      }
    }
    values.writePlain(body);
    return Encoding.PLAIN;
  }

  Page dictionaryPage(ValueBuffer entries) throws IOException {
    body.clear();
    entries.writePlain(body);
    DictionaryPageHeader dictionary =
        new DictionaryPageHeader(entries.count, isV1 ? Encoding.PLAIN_DICTIONARY : Encoding.PLAIN);
    return seal(
        new PageHeader().setType(PageType.DICTIONARY_PAGE).setDictionary_page_header(dictionary),
        0);
  }

  /** The share of their plain size that these values keep in a chunk of their own. */
  double trialRatio(ValueBuffer values, @Nullable Dictionary empty) throws IOException {
    body.clear();
    writeValues(values, empty);
    if (empty != null) {
      empty.entries().writePlain(body);
    }
    compress(0);
    return (double) compressed.size() / values.plainSize();
  }

  private void compress(int from) throws IOException {
    compressed.clear();
    compressed.write(body.array(), 0, from);
    compressor.compress(body.array(), from, body.size() - from, compressed);
  }

  /** Finishes the page in {@link #body}, whose first bytes may have to stay uncompressed. */
  private Page seal(PageHeader page, int compressFrom) throws IOException {
    compress(compressFrom);
    CRC32 checksum = new CRC32();
    checksum.update(compressed.array(), 0, compressed.size());
    page.setUncompressed_page_size(body.size())
        .setCompressed_page_size(compressed.size())
        .setCrc((int) checksum.getValue());
    header.clear();
    Util.writePageHeader(page, header);
    byte[] bytes = Arrays.copyOf(header.array(), header.size() + compressed.size());
    System.arraycopy(compressed.array(), 0, bytes, header.size(), compressed.size());
    return new Page(page, bytes);
  }

  long memory() {
    return (long) Integer.BYTES * ids.length + body.array().length + compressed.array().length;
  }

  @Override
  public void close() {
    compressor.close();
  }
}
