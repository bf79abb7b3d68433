package io.serac.spark.parquet.read.file;

import com.google.common.base.Suppliers;
import io.serac.core.error.ErrorCode;
import io.serac.core.storage.InputFile;
import io.serac.core.storage.StorageErrors;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/** A file whose small, nearby ranges are fetched together, as a read is costly on object stores. */
public final class FileBytes {
  private static final int TAIL_BYTES = 64 << 10;

  private static final int MAX_MERGED = 8 << 20;
  private static final int MAX_HELD = 64 << 20;
  private static final int MAX_METADATA_BYTES = 256 << 20;

  private final InputFile file;
  private final Region tail;
  private final NavigableMap<Long, Region> expected = new TreeMap<>();

  private record Region(ByteRange range, Supplier<byte[]> bytes) {}

  public FileBytes(InputFile file) {
    this.file = file;
    int tailBytes = file.length() <= maxGap() ? maxGap() : TAIL_BYTES;
    this.tail = region(Math.max(0, file.length() - tailBytes), file.length());
  }

  private Region region(long start, long end) {
    return new Region(
        new ByteRange(start, end), Suppliers.memoize(() -> file.read(start, end - start)));
  }

  public String path() {
    return file.path();
  }

  /** The most bytes that are better read than skipped. */
  public int maxGap() {
    return file.requestCost();
  }

  long length() {
    return file.length();
  }

  /**
   * Announces ranges that may be read next, in place of those announced before. The first read in
   * one of them fetches its neighbours too.
   */
  public void expect(List<ByteRange> ranges) {
    expected.clear();
    List<ByteRange> sorted =
        ranges.stream().sorted(Comparator.comparingLong(ByteRange::start)).toList();
    long held = 0;
    for (int next = 0; next < sorted.size(); ) {
      long start = sorted.get(next).start();
      long end = sorted.get(next++).end();
      while (next < sorted.size()
          && sorted.get(next).start() - end <= maxGap()
          && sorted.get(next).end() - start <= MAX_MERGED) {
        end = Math.max(end, sorted.get(next++).end());
      }
      held += end - start;
      if (held <= MAX_HELD) {
        expected.put(start, region(start, end));
      }
    }
  }

  byte[] read(ByteRange range) {
    if (!range.isWithin(length())) {
      throw StorageErrors.truncated(path());
    } else if (range.length() > MAX_METADATA_BYTES) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "File %s has a footer or index of %d bytes. Unless it is damaged, split it into smaller files.",
          path(), range.length());
    }
    byte[] bytes = new byte[(int) range.length()];
    read(range.start(), bytes, 0, bytes.length);
    return bytes;
  }

  void read(long position, byte[] into, int offset, int count) {
    Map.Entry<Long, Region> nearest = expected.floorEntry(position);
    Region region = nearest == null || position >= tail.range().start() ? tail : nearest.getValue();
    ByteRange range = region.range();
    if (position >= range.start() && position + count <= range.end()) {
      System.arraycopy(region.bytes().get(), (int) (position - range.start()), into, offset, count);
    } else {
      file.read(position, into, offset, count);
    }
  }
}
