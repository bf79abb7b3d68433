package io.serac.spark.parquet.write;

import io.serac.core.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/**
 * The top-level fields whose bytes in an {@link UnsafeRow} are just what the file stores. Each
 * width has a loop of its own, since choosing by type for each value costs more than copying it.
 */
final class PlainFields {
  /** A field's place in the row, and the column that takes its values. */
  private record Route<B>(int ordinal, B buffer) {}

  private final List<Route<NumberBuffer>> ints = new ArrayList<>();
  private final List<Route<NumberBuffer>> longs = new ArrayList<>();
  private final List<Route<BinaryBuffer>> strings = new ArrayList<>();

  /** Takes on a field, if it is such a one. */
  boolean claim(int ordinal, Type.Kind kind, ValueBuffer buffer) {
    return switch (kind) {
      case INT, DATE, FLOAT -> ints.add(new Route<>(ordinal, (NumberBuffer) buffer));
      case LONG, DOUBLE, DECIMAL, TIMESTAMP, TIMESTAMPTZ ->
          buffer instanceof NumberBuffer numbers && longs.add(new Route<>(ordinal, numbers));
      case STRING, BINARY -> strings.add(new Route<>(ordinal, (BinaryBuffer) buffer));
      default -> false;
    };
  }

  /** Copies the values that are not null, and returns about how many bytes they take. */
  long copy(UnsafeRow row) {
    long bytes = 0;
    for (Route<NumberBuffer> field : ints) {
      if (!row.isNullAt(field.ordinal)) {
        field.buffer.add(row.getInt(field.ordinal));
        bytes += Long.BYTES;
      }
    }
    for (Route<NumberBuffer> field : longs) {
      if (!row.isNullAt(field.ordinal)) {
        field.buffer.add(row.getLong(field.ordinal));
        bytes += Long.BYTES;
      }
    }
    for (Route<BinaryBuffer> field : strings) {
      if (!row.isNullAt(field.ordinal)) {
        long span = row.getLong(field.ordinal);
        field.buffer.add(row.getBaseObject(), row.getBaseOffset() + (span >> 32), (int) span);
        bytes += Integer.BYTES + (int) span;
      }
    }
    return bytes;
  }
}
