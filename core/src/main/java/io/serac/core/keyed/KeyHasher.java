package io.serac.core.keyed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.option.TableProperties;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns keys into the first 128 bits of a SHA-256, which then stand for them. Values that a type
 * promotion keeps equal hash alike. Not thread-safe.
 */
public final class KeyHasher {
  private final MessageDigest digest;
  private final ByteBuffer number = ByteBuffer.allocate(Long.BYTES);

  public KeyHasher() {
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }

  /** Everything beside a file's bytes that decides its hashes. An index of another is not used. */
  static String encoding(TableMetadata table, List<Field> key) {
    String mapping = TableProperties.NAME_MAPPING.find(table.properties()).orElse("");
    return key.stream()
        .map(field -> field.id() + ":" + family(field.type()))
        .collect(
            joining(
                ",",
                "sha256-128 of ",
                " in "
                    + table.uuid()
                    + " mapped by "
                    + Hashing.sha256().hashString(mapping, UTF_8)));
  }

  private static Object family(Type type) {
    if (type instanceof Type.Decimal decimal) {
      return "decimal" + decimal.scale();
    }
    return type == Type.Simple.INT ? Type.Simple.LONG : type;
  }

  /** A null, which only a broken file holds, equals no value. */
  public KeyHash hash(List<? extends @Nullable Object> key) {
    for (Object value : key) {
      if (value instanceof Integer || value instanceof Long) {
        update(Long.BYTES);
        update(((Number) value).longValue());
      } else if (value == null) {
        update(-1);
      } else {
        byte[] bytes = Values.encode(value).array();
        update(bytes.length);
        digest.update(bytes);
      }
    }
    ByteBuffer hash = ByteBuffer.wrap(digest.digest());
    return new KeyHash(hash.getLong(), hash.getLong());
  }

  private void update(long value) {
    digest.update(number.putLong(0, value).array());
  }
}
