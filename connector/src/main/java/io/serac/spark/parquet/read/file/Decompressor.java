package io.serac.spark.parquet.read.file;

import static com.google.common.base.Verify.verify;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.google.common.io.ByteStreams;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.storage.StorageErrors;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** Decompresses a page in one call, from one array straight into another. */
public final class Decompressor implements AutoCloseable {
  private static final int GZIP_BUFFER_BYTES = 8192;

  /** Snappy shrinks nothing this far, and the others shrink only unusual pages further. */
  private static final long USUAL_RATIO = 32;

  private static final long MAX_LZ4_RATIO = 256;

  private final String path;
  private @Nullable ZstdDecompressCtx zstd;

  public Decompressor(String path) {
    this.path = path;
  }

  /** Judges a page's size before memory is spent on it. An unusual one is counted out. */
  boolean mayHold(CompressionCodec codec, byte[] in, int from, int length, int size) {
    if (size <= USUAL_RATIO * length) {
      return true;
    }
    InputStream stored = new ByteArrayInputStream(in, from, length);
    try {
      return switch (codec) {
        case UNCOMPRESSED, SNAPPY -> false;
        case LZ4, LZ4_RAW -> size <= MAX_LZ4_RATIO * length;
        case GZIP -> reaches(new GZIPInputStream(stored, GZIP_BUFFER_BYTES), size);
        case ZSTD -> reaches(new ZstdInputStreamNoFinalizer(stored), size);
        case LZO, BROTLI -> throw unsupported(codec);
      };
    } catch (IOException e) {
      throw StorageErrors.corrupt(path, e);
    }
  }

  private static boolean reaches(InputStream plain, int size) throws IOException {
    try (plain) {
      return ByteStreams.exhaust(ByteStreams.limit(plain, size)) == size;
    }
  }

  /** Fills exactly {@code size} bytes of {@code out}, from {@code at}. */
  void decompress(
      CompressionCodec codec, byte[] in, int from, int length, byte[] out, int at, int size) {
    if (size == 0) {
      return;
    }
    try {
      int produced =
          switch (codec) {
            case UNCOMPRESSED -> {
              System.arraycopy(in, from, out, at, Math.min(length, size));
              yield length;
            }
            case ZSTD -> zstd().decompressByteArray(out, at, size, in, from, length);
            // The native code trusts the length in the input, so that is checked first.
            case SNAPPY ->
                Snappy.uncompressedLength(in, from, length) == size
                    ? Snappy.uncompress(in, from, length, out, at)
                    : -1;
            case GZIP -> gunzip(new ByteArrayInputStream(in, from, length), out, at, size);
            case LZ4_RAW -> lz4(in, from, length, out, at, size);
            // Older C++ writers put raw blocks under this name.
            case LZ4 ->
                hadoopLz4(in, ByteBuffer.wrap(in, from, length), out, at, size)
                    ? size
                    : lz4(in, from, length, out, at, size);
            case LZO, BROTLI -> throw unsupported(codec);
          };
      verify(produced == size, "a page does not have the size that its header gives");
    } catch (IOException e) {
      throw StorageErrors.corrupt(path, e);
    }
  }

  private SeracException unsupported(CompressionCodec codec) {
    return ErrorCode.UNSUPPORTED_FEATURE.error(
        "File %s is compressed with %s. Rewrite it with zstd, snappy, gzip or LZ4.", path, codec);
  }

  private ZstdDecompressCtx zstd() {
    if (zstd == null) {
      zstd = new ZstdDecompressCtx();
    }
    return zstd;
  }

  private static int gunzip(InputStream in, byte[] out, int at, int size) throws IOException {
    try (InputStream gzip = new GZIPInputStream(in, GZIP_BUFFER_BYTES)) {
      int produced = gzip.readNBytes(out, at, size);
      return gzip.read() < 0 ? produced : -1;
    }
  }

  private static int lz4(byte[] in, int from, int length, byte[] out, int at, int size) {
    return LZ4Factory.fastestInstance()
        .safeDecompressor()
        .decompress(in, from, length, out, at, size);
  }

  /** Hadoop's frames: an uncompressed size, then blocks that each follow their compressed size. */
  private static boolean hadoopLz4(byte[] bytes, ByteBuffer in, byte[] out, int at, int size) {
    int done = 0;
    try {
      while (in.remaining() >= Integer.BYTES) {
        long frameEnd = done + Integer.toUnsignedLong(in.getInt());
        while (done < frameEnd) {
          int length = in.remaining() < Integer.BYTES ? -1 : in.getInt();
          if (frameEnd > size || length <= 0 || length > in.remaining()) {
            return false;
          }
          done += lz4(bytes, in.position(), length, out, at + done, (int) frameEnd - done);
          in.position(in.position() + length);
        }
      }
    } catch (LZ4Exception e) {
      return false;
    }
    return done == size && !in.hasRemaining();
  }

  @Override
  public void close() {
    if (zstd != null) {
      zstd.close();
      zstd = null;
    }
  }
}
