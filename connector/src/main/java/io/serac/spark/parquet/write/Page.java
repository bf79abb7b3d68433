package io.serac.spark.parquet.write;

import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;

/**
 * A finished page.
 *
 * @param bytes the header and the compressed body, as the file holds them
 */
@SuppressWarnings("ArrayRecordComponent")
record Page(PageHeader header, byte[] bytes) {
  Encoding encoding() {
    return switch (header.getType()) {
      case DATA_PAGE -> header.getData_page_header().getEncoding();
      case DATA_PAGE_V2 -> header.getData_page_header_v2().getEncoding();
      default -> header.getDictionary_page_header().getEncoding();
    };
  }

  int uncompressedSize() {
    return bytes.length - header.getCompressed_page_size() + header.getUncompressed_page_size();
  }
}
