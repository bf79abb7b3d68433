package io.serac.spark.parquet.write;

import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.format.BloomFilterAlgorithm;
import org.apache.parquet.format.BloomFilterCompression;
import org.apache.parquet.format.BloomFilterHash;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.SplitBlockAlgorithm;
import org.apache.parquet.format.Uncompressed;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.XxHash;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/**
 * The bloom filter of a column chunk. Hashes are collected until they outweigh the largest filter,
 * so that a chunk with few distinct values gets a filter to match.
 */
final class BloomBuilder {
  private static final int MIN_BYTES = BlockSplitBloomFilter.LOWER_BOUND_BYTES;

  private final BloomFilter hasher = new BlockSplitBloomFilter(MIN_BYTES);
  private final ParquetSettings.Bloom limits;
  private long[] hashes = new long[8];
  private int count;
  private @Nullable BloomFilter filter;

  BloomBuilder(ParquetSettings.Bloom limits) {
    this.limits = limits;
  }

  void addInt(int value) {
    add(hasher.hash(value));
  }

  void addLong(long value) {
    add(hasher.hash(value));
  }

  void addBytes(byte[] bytes, int offset, int length) {
    add(hasher.hash(Binary.fromReusedByteArray(bytes, offset, length)));
  }

  private void add(long hash) {
    if (filter != null) {
      filter.insertHash(hash);
      return;
    }
    hashes[count++] = hash;
    if (count == hashes.length) {
      dropDuplicates();
      if (count > hashes.length / 2) {
        makeRoom();
      }
    }
  }

  private void makeRoom() {
    int largest = bytesFor(limits.maxDistinct());
    if ((long) hashes.length * Long.BYTES < largest) {
      hashes = Arrays.copyOf(hashes, 2 * hashes.length);
    } else {
      filter = fill(largest);
      hashes = new long[0];
    }
  }

  private void dropDuplicates() {
    Arrays.sort(hashes, 0, count);
    int kept = 0;
    for (int i = 0; i < count; i++) {
      if (kept == 0 || hashes[i] != hashes[kept - 1]) {
        hashes[kept++] = hashes[i];
      }
    }
    count = kept;
  }

  /** A power of two, as some readers demand. */
  private int bytesFor(long distinct) {
    long sizedFor = Math.min(distinct, limits.maxDistinct());
    int bits = BlockSplitBloomFilter.optimalNumOfBits(sizedFor, limits.falsePositiveRate());
    int roundedUp = 2 * (bits / Byte.SIZE) - 1;
    return Math.max(MIN_BYTES, Integer.highestOneBit(Math.min(roundedUp, limits.maxBytes())));
  }

  private BloomFilter fill(int bytes) {
    BloomFilter filled = new BlockSplitBloomFilter(new byte[bytes]);
    for (int i = 0; i < count; i++) {
      filled.insertHash(hashes[i]);
    }
    return filled;
  }

  int estimatedSize() {
    return filter == null ? bytesFor(count) : filter.getBitsetSize();
  }

  /** The header and the bits, as a file holds them. */
  byte[] finish() throws IOException {
    if (filter == null) {
      dropDuplicates();
      filter = fill(bytesFor(count));
    }
    ByteSink out = new ByteSink();
    Util.writeBloomFilterHeader(
        new BloomFilterHeader(
            filter.getBitsetSize(),
            BloomFilterAlgorithm.BLOCK(new SplitBlockAlgorithm()),
            BloomFilterHash.XXHASH(new XxHash()),
            BloomFilterCompression.UNCOMPRESSED(new Uncompressed())),
        out);
    filter.writeTo(out);
    return out.toArray();
  }
}
