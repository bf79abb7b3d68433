package io.serac.core.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An immutable run of bytes, ordered unsigned. Strings are held this way too: it is the order of
 * Spark and of file statistics, and bytes that are not UTF-8 survive.
 */
public final class Bytes implements Comparable<Bytes>, Serializable {
  private static final long serialVersionUID = 1L;

  private final byte[] bytes;

  private Bytes(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Takes the array over; the caller must not change it afterwards. */
  public static Bytes wrap(byte[] bytes) {
    return new Bytes(bytes);
  }

  public static Bytes copyOf(byte[] bytes, int offset, int length) {
    return new Bytes(Arrays.copyOfRange(bytes, offset, offset + length));
  }

  public static Bytes utf8(String text) {
    return new Bytes(text.getBytes(UTF_8));
  }

  /** The array itself, which must not be changed. */
  public byte[] array() {
    return bytes;
  }

  public int length() {
    return bytes.length;
  }

  public boolean startsWith(Bytes prefix) {
    int length = prefix.length();
    return length <= bytes.length && Arrays.equals(bytes, 0, length, prefix.bytes, 0, length);
  }

  public Bytes firstBytes(int count) {
    return count >= bytes.length ? this : copyOf(bytes, 0, count);
  }

  /** Steps by lead bytes alone, so that cutting keeps the order even of malformed text. */
  public Bytes firstCodePoints(int count) {
    int end = 0;
    for (int taken = 0; taken < count && end < bytes.length; taken++) {
      int leadingOnes = Integer.numberOfLeadingZeros(~bytes[end] << 24);
      end += leadingOnes >= 2 && leadingOnes <= 4 ? leadingOnes : 1;
    }
    return firstBytes(end);
  }

  @Override
  public int compareTo(Bytes other) {
    return Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bytes that && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  /** The bytes read as UTF-8. */
  @Override
  public String toString() {
    return new String(bytes, UTF_8);
  }
}
