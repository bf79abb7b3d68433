package io.serac.core.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.serac.core.type.Bytes;
import io.serac.core.type.Type;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Shortens bounds so that they still enclose every value in unsigned byte order. */
public enum BoundTruncation {
  /** For types whose bounds have no shorter form. */
  WHOLE,
  BYTES,
  /** Also cuts before the first byte that is not UTF-8, since other readers decode bounds. */
  CODE_POINTS;

  public static BoundTruncation of(Type type) {
    return switch (type.kind()) {
      case STRING -> CODE_POINTS;
      case BINARY, FIXED -> BYTES;
      default -> WHOLE;
    };
  }

  /** A value of at most {@code length} units that is no greater than {@code value}. */
  public Bytes lower(Bytes value, int length) {
    return switch (this) {
      case WHOLE -> value;
      case BYTES -> value.firstBytes(length);
      case CODE_POINTS -> validPrefix(value.firstCodePoints(length));
    };
  }

  /** A value of at most {@code length} units that is no less than {@code value}, if one exists. */
  public @Nullable Bytes upper(Bytes value, int length) {
    Bytes prefix = lower(value, length);
    if (prefix.length() == value.length()) {
      return value;
    }
    return this == BYTES ? nextBytes(prefix) : nextText(prefix.toString());
  }

  private static Bytes validPrefix(Bytes text) {
    ByteBuffer in = ByteBuffer.wrap(text.array());
    UTF_8.newDecoder().decode(in, CharBuffer.allocate(text.length()), true);
    return text.firstBytes(in.position());
  }

  private static @Nullable Bytes nextBytes(Bytes prefix) {
    for (int last = prefix.length() - 1; last >= 0; last--) {
      if (prefix.array()[last] != (byte) 0xFF) {
        byte[] next = Arrays.copyOf(prefix.array(), last + 1);
        next[last]++;
        return Bytes.wrap(next);
      }
    }
    return null;
  }

  private static @Nullable Bytes nextText(String prefix) {
    int[] codePoints = prefix.codePoints().toArray();
    for (int last = codePoints.length - 1; last >= 0; last--) {
      if (codePoints[last] != Character.MAX_CODE_POINT) {
        int next = codePoints[last] + 1;
        codePoints[last] = next == Character.MIN_SURROGATE ? Character.MAX_SURROGATE + 1 : next;
        return Bytes.utf8(new String(codePoints, 0, last + 1));
      }
    }
    return null;
  }
}
