package io.serac.spark.parquet.write;

import static java.util.Objects.requireNonNullElse;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** Compresses pages, each in one call. */
final class Compressor implements AutoCloseable {
  private final Codec codec;
  private final @Nullable Integer level;
  private @Nullable ZstdCompressCtx zstd;

  Compressor(Codec codec, @Nullable Integer level) {
    this.codec = codec;
    this.level = level;
  }

  /** Appends the compressed form of a range of bytes to {@code out}. */
  void compress(byte[] in, int offset, int length, ByteSink out) throws IOException {
    switch (codec) {
      case ZSTD -> {
        byte[] to = out.reserve(Zstd.compressBound(length));
        int room = to.length - out.size();
        out.advance(zstd().compressByteArray(to, out.size(), room, in, offset, length));
      }
      case GZIP -> {
        try (OutputStream gzip =
            new Gzip(out, requireNonNullElse(level, Deflater.DEFAULT_COMPRESSION))) {
          gzip.write(in, offset, length);
        }
      }
      case SNAPPY -> {
        byte[] to = out.reserve(Snappy.maxCompressedLength(length));
        out.advance(Snappy.compress(in, offset, length, to, out.size()));
      }
      case LZ4_RAW -> {
        LZ4Compressor lz4 = LZ4Factory.fastestInstance().fastCompressor();
        byte[] to = out.reserve(lz4.maxCompressedLength(length));
        out.advance(lz4.compress(in, offset, length, to, out.size()));
      }
      case UNCOMPRESSED -> out.write(in, offset, length);
    }
  }

  private ZstdCompressCtx zstd() {
    if (zstd == null) {
      zstd =
          new ZstdCompressCtx().setLevel(requireNonNullElse(level, Zstd.defaultCompressionLevel()));
    }
    return zstd;
  }

  @Override
  public void close() {
    if (zstd != null) {
      zstd.close();
      zstd = null;
    }
  }

  private static final class Gzip extends GZIPOutputStream {
    Gzip(OutputStream out, int level) throws IOException {
      super(out, 8192);
      def.setLevel(level);
    }
  }
}
