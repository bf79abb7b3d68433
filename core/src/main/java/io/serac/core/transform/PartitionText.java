package io.serac.core.transform;

import io.serac.core.type.Bytes;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Partition values as people read them, in folder names, summaries and metadata tables. */
public final class PartitionText {
  private PartitionText() {}

  /** Describes a result of {@code transform}, whose type is {@code type}. */
  public static String of(Transform transform, Type type, @Nullable Object value) {
    if (value == null) {
      return "null";
    }
    if (transform instanceof Temporal unit) {
      return unit.describe((Integer) value);
    }
    return switch (type.kind()) {
      case DATE -> LocalDate.ofEpochDay((Integer) value).toString();
      case TIME -> LocalTime.MIDNIGHT.plusNanos((Long) value * 1000).toString();
      case TIMESTAMP -> dateTime((Long) value, 1_000_000);
      case TIMESTAMPTZ -> dateTime((Long) value, 1_000_000) + "+00:00";
      case TIMESTAMP_NS -> dateTime((Long) value, 1_000_000_000);
      case TIMESTAMPTZ_NS -> dateTime((Long) value, 1_000_000_000) + "+00:00";
      case UUID -> Values.toUuid((Bytes) value).toString();
      case FIXED, BINARY -> Base64.getEncoder().encodeToString(((Bytes) value).array());
      default -> value.toString();
    };
  }

  private static String dateTime(long ticks, int perSecond) {
    int nanos = Math.floorMod(ticks, perSecond) * (1_000_000_000 / perSecond);
    return LocalDateTime.ofEpochSecond(Math.floorDiv(ticks, perSecond), nanos, ZoneOffset.UTC)
        .format(DateTimeFormatter.ISO_LOCAL_DATE_TIME);
  }
}
