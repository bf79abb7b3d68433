package io.serac.core.toy;

import io.serac.core.metadata.ColumnStats;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import java.util.List;
import java.util.Objects;

/** Statistics as a writer of data files gathers them. */
public final class Measurements {
  private Measurements() {}

  public static ColumnStats of(Type type, List<?> values) {
    List<?> present = values.stream().filter(Objects::nonNull).toList();
    List<?> ordinary = present.stream().filter(value -> !Values.isNaN(value)).toList();
    return new ColumnStats(
        null,
        (long) values.size(),
        (long) values.size() - present.size(),
        type.isFloatingPoint() ? Long.valueOf(present.size() - ordinary.size()) : null,
        ordinary.stream().min(Values::compareAsBounds).map(Values::encode).orElse(null),
        ordinary.stream().max(Values::compareAsBounds).map(Values::encode).orElse(null));
  }
}
