package io.serac.core.codec;

import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Gzip around a whole file, with a limit on how far a small file may expand. */
public final class Gzip {
  private static final int BUFFER_BYTES = 1 << 14;
  private static final int HARMLESS_BYTES = 32 << 20;

  /** Gzip can shrink a file a thousandfold, but metadata is full of ids that do not repeat. */
  private static final long MAX_RATIO = 200;

  private Gzip() {}

  static boolean isCompressed(byte[] file) {
    return file.length > 2 && file[0] == 0x1f && file[1] == (byte) 0x8b;
  }

  /** Refuses content that {@link #expand} would. */
  static byte[] compress(byte[] plain) {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(compressed, BUFFER_BYTES)) {
      out.write(plain);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (plain.length > limit(compressed.size())) {
      throw tooLarge("The new metadata file", compressed.size());
    }
    return compressed.toByteArray();
  }

  public static byte[] expand(String path, byte[] compressed) throws IOException {
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(compressed), BUFFER_BYTES)) {
      byte[] plain = in.readNBytes(limit(compressed.length));
      if (in.read() >= 0) {
        throw tooLarge(path, compressed.length);
      }
      return plain;
    }
  }

  private static int limit(int compressedLength) {
    long byRatio = Math.min(MAX_RATIO * compressedLength, Integer.MAX_VALUE - 8);
    return (int) Math.max(HARMLESS_BYTES, byRatio);
  }

  private static SeracException tooLarge(String name, int compressedLength) {
    return ErrorCode.LIMIT_EXCEEDED.error(
        "%s expands from %d bytes to more than %d. Unless it is damaged, store it uncompressed.",
        name, compressedLength, limit(compressedLength));
  }
}
