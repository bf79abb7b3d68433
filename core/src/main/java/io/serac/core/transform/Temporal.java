package io.serac.core.transform;

import com.google.common.primitives.Ints;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import java.time.LocalDate;
import java.util.Locale;

/** Counts whole years, months, days or hours since 1970, in UTC. */
public enum Temporal implements Transform {
  YEAR,
  MONTH,
  DAY,
  HOUR;

  private static final int EPOCH_YEAR = 1970;
  private static final long MICROS_PER_HOUR = Values.MICROS_PER_DAY / 24;

  @Override
  public boolean accepts(Type source) {
    return switch (source.kind()) {
      case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS -> true;
      case DATE -> this != HOUR;
      default -> false;
    };
  }

  @Override
  public Type resultType(Type source) {
    return this == DAY ? Type.Simple.DATE : Type.Simple.INT;
  }

  @Override
  public Integer apply(Type source, Object value) {
    return switch (source.kind()) {
      case DATE -> ofDay((Integer) value);
      case TIMESTAMP_NS, TIMESTAMPTZ_NS -> ofMicros(Math.floorDiv((Long) value, 1000));
      default -> ofMicros((Long) value);
    };
  }

  public int ofMicros(long micros) {
    // Hours overflow an int some 245,000 years out. Saturating there keeps their order.
    return this == HOUR
        ? Ints.saturatedCast(Math.floorDiv(micros, MICROS_PER_HOUR))
        : ofDay((int) Math.floorDiv(micros, Values.MICROS_PER_DAY));
  }

  public int ofDay(int day) {
    if (this == DAY) {
      return day;
    }
    LocalDate date = LocalDate.ofEpochDay(day);
    int years = date.getYear() - EPOCH_YEAR;
    return this == YEAR ? years : years * 12 + date.getMonthValue() - 1;
  }

  /** A result of this transform as people read it, such as {@code 2024-05} for a month. */
  public String describe(int ordinal) {
    return switch (this) {
      case YEAR -> String.format(Locale.ROOT, "%04d", EPOCH_YEAR + (long) ordinal);
      case MONTH ->
          YEAR.describe(Math.floorDiv(ordinal, 12)) + twoDigits(Math.floorMod(ordinal, 12) + 1);
      case DAY -> LocalDate.ofEpochDay(ordinal).toString();
      case HOUR -> DAY.describe(Math.floorDiv(ordinal, 24)) + twoDigits(Math.floorMod(ordinal, 24));
    };
  }

  private static String twoDigits(int number) {
    return (number < 10 ? "-0" : "-") + number;
  }

  @Override
  public <R> R fold(Cases<R> cases) {
    return cases.temporal(this);
  }

  @Override
  public String fieldName(String column) {
    return column + "_" + this;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
