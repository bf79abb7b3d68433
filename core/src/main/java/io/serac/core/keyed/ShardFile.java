package io.serac.core.keyed;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.hash.Hashing;
import com.google.common.math.LongMath;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.storage.InputFile;
import io.serac.core.storage.Storage;
import io.serac.core.storage.StorageErrors;
import java.io.IOException;
import java.io.OutputStream;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.UUID;
import java.util.function.ObjLongConsumer;

/**
 * A shard on storage: pages of 128 entries, then each page's first prefix. A page and that list
 * each end in a CRC-32C. So one key costs one read of 3 KB, however many there are.
 */
public record ShardFile(String path, long size) implements Shard {
  static final String SUFFIX = ".keys";

  private static final int PAGE_ENTRIES = 128;
  private static final int PAGE_BYTES = PAGE_ENTRIES * Entries.BYTES_EACH + Integer.BYTES;
  private static final int MAX_PAGES_A_READ = 2048;
  private static final Cache<ShardFile, long[]> FIRST_PREFIXES =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(128 << 20)
          .<ShardFile, long[]>weigher(
              (file, firsts) -> 2 * file.path.length() + Long.BYTES * firsts.length)
          .build();

  public static ShardFile write(Storage storage, String folder, Entries entries) {
    Entries sorted = entries.sorted();
    ShardFile file = new ShardFile(folder + "/" + UUID.randomUUID() + SUFFIX, sorted.size());
    ByteBuffer firsts = ByteBuffer.allocate(file.pages() * Long.BYTES + Integer.BYTES);
    try (OutputStream out = storage.create(file.path)) {
      for (int page = 0; page < file.pages(); page++) {
        int first = page * PAGE_ENTRIES;
        ByteBuffer bytes = ByteBuffer.allocate(PAGE_BYTES);
        for (int i = first; i < first + file.entriesIn(page); i++) {
          KeyHash hash = sorted.hash(i);
          bytes.putLong(hash.high()).putLong(hash.low()).putLong(sorted.row(i));
        }
        out.write(sealed(bytes.array()));
        firsts.putLong(sorted.prefix(first));
      }
      out.write(sealed(firsts.array()));
    } catch (IOException e) {
      throw StorageErrors.failed("write", file.path, e);
    }
    return file;
  }

  private int pages() {
    return (int) LongMath.divide(size, PAGE_ENTRIES, RoundingMode.CEILING);
  }

  private int entriesIn(int page) {
    return (int) Math.min(PAGE_ENTRIES, size - (long) page * PAGE_ENTRIES);
  }

  long length() {
    return (long) pages() * (PAGE_BYTES + Long.BYTES) + Integer.BYTES;
  }

  @Override
  public void read(Storage storage, Prefixes wanted, ObjLongConsumer<KeyHash> sink) {
    try (InputFile file = storage.open(path, length())) {
      long[] firsts = FIRST_PREFIXES.get(this, absent -> readFirstPrefixes(file));
      BitSet chosen = new BitSet();
      choose(firsts, 0, firsts.length, wanted, chosen);
      int gap = 1 + file.requestCost() / PAGE_BYTES;
      for (int start = chosen.nextSetBit(0), last;
          start >= 0;
          start = chosen.nextSetBit(last + 1)) {
        last = start;
        for (int next = chosen.nextSetBit(start);
            next >= 0 && next - last <= gap && next - start < MAX_PAGES_A_READ;
            next = chosen.nextSetBit(next + 1)) {
          last = next;
        }
        byte[] bytes = file.read((long) start * PAGE_BYTES, (last - start + 1L) * PAGE_BYTES);
        for (int page = start; page >= 0 && page <= last; page = chosen.nextSetBit(page + 1)) {
          decode(
              checked(bytes, (page - start) * PAGE_BYTES, PAGE_BYTES),
              entriesIn(page),
              wanted,
              sink);
        }
      }
    } catch (SeracException e) {
      boolean isLost = e.code() == ErrorCode.FILE_NOT_FOUND || e.code() == ErrorCode.CORRUPT_FILE;
      throw isLost ? new LostShardException(path, e) : e;
    }
  }

  /** Halves the pages until it finds those that may hold a wanted prefix. */
  private static void choose(long[] firsts, int start, int end, Prefixes wanted, BitSet chosen) {
    if (start == end
        || !wanted.anyBetween(
            firsts[start], end < firsts.length ? firsts[end] : KeyHash.LAST_PREFIX)) {
      return;
    }
    if (end - start == 1) {
      chosen.set(start);
    } else {
      choose(firsts, start, (start + end) >>> 1, wanted, chosen);
      choose(firsts, (start + end) >>> 1, end, wanted, chosen);
    }
  }

  private static void decode(
      ByteBuffer page, int count, Prefixes wanted, ObjLongConsumer<KeyHash> sink) {
    for (int i = 0; i < count; i++) {
      KeyHash hash = new KeyHash(page.getLong(), page.getLong());
      long row = page.getLong();
      long prefix = KeyHash.prefixOf(hash.high());
      if (wanted.anyBetween(prefix, prefix)) {
        sink.accept(hash, row);
      }
    }
  }

  private long[] readFirstPrefixes(InputFile file) {
    long start = (long) pages() * PAGE_BYTES;
    byte[] bytes = file.read(start, length() - start);
    long[] firsts = new long[pages()];
    checked(bytes, 0, bytes.length).asLongBuffer().get(firsts);
    return firsts;
  }

  private static byte[] sealed(byte[] block) {
    int end = block.length - Integer.BYTES;
    ByteBuffer.wrap(block).putInt(end, checksum(block, 0, end));
    return block;
  }

  private ByteBuffer checked(byte[] bytes, int offset, int length) {
    ByteBuffer block = ByteBuffer.wrap(bytes, offset, length).slice();
    int end = length - Integer.BYTES;
    if (block.getInt(end) != checksum(bytes, offset, end)) {
      throw StorageErrors.corrupt(path, "a checksum is wrong");
    }
    return block;
  }

  private static int checksum(byte[] bytes, int offset, int length) {
    return Hashing.crc32c().hashBytes(bytes, offset, length).asInt();
  }
}
