package io.serac.core.codec;

import com.google.common.base.Utf8;
import io.serac.core.metadata.Manifest.FieldSummary;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The partitions of a manifest being written: the types they are stored as, and their summaries.
 */
record ManifestPartitions(Type.Struct storedType, List<FieldSummary> summaries) {
  static ManifestPartitions of(Type.Struct partitionType, List<ManifestEntry> entries) {
    List<Field> stored = new ArrayList<>();
    List<FieldSummary> summaries = new ArrayList<>();
    boolean readersAgree = true;
    for (Field field : partitionType.fields()) {
      int place = stored.size();
      List<Object> present =
          entries.stream()
              .<Object>map(entry -> entry.file().partition().values().get(place))
              .filter(Objects::nonNull)
              .toList();
      Type type = field.type() == Type.Simple.UNKNOWN ? typeOf(present) : field.type();
      List<Object> ordinary =
          present.stream()
              .filter(value -> !Values.isNaN(value))
              .map(value -> Values.promote(value, type))
              .toList();
      stored.add(field.withType(type));
      summaries.add(
          new FieldSummary(
              present.size() < entries.size(),
              ordinary.size() < present.size(),
              ordinary.stream().min(Values::compareAsBounds).map(Values::encode).orElse(null),
              ordinary.stream().max(Values::compareAsBounds).map(Values::encode).orElse(null)));
      // Readers differ on whether UUIDs are signed, so bounds on several would mislead some.
      readersAgree &= type != Type.Simple.UUID || ordinary.stream().distinct().count() < 2;
    }
    return new ManifestPartitions(
        new Type.Struct(stored), readersAgree ? List.copyOf(summaries) : List.of());
  }

  /** A type that holds values whose real type only their first writer knew. */
  private static Type typeOf(List<Object> values) {
    Object first = values.isEmpty() ? Bytes.utf8("") : values.get(0);
    if (first instanceof Bytes) {
      boolean isText =
          values.stream().allMatch(value -> Utf8.isWellFormed(((Bytes) value).array()));
      return isText ? Type.Simple.STRING : Type.Simple.BINARY;
    } else if (first instanceof BigDecimal decimal) {
      return new Type.Decimal(38, decimal.scale());
    } else if (first instanceof Boolean) {
      return Type.Simple.BOOLEAN;
    } else if (first instanceof Float || first instanceof Double) {
      return values.stream().allMatch(Float.class::isInstance)
          ? Type.Simple.FLOAT
          : Type.Simple.DOUBLE;
    }
    return values.stream().allMatch(Integer.class::isInstance) ? Type.Simple.INT : Type.Simple.LONG;
  }
}
