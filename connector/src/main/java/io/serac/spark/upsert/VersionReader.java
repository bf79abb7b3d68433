package io.serac.spark.upsert;

import static java.util.Objects.requireNonNull;

import io.serac.core.keyed.KeyHash;
import io.serac.core.keyed.Keying;
import io.serac.core.keyed.RowAddress;
import io.serac.core.keyed.Version;
import io.serac.core.metadata.Positions;
import io.serac.core.scan.Split;
import io.serac.core.type.Field;
import io.serac.core.type.ReservedFields;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.spark.convert.FieldReader;
import io.serac.spark.convert.SparkTypes;
import io.serac.spark.read.DeletedRows;
import io.serac.spark.read.FileSource;
import io.serac.spark.read.RowFilter;
import io.serac.spark.read.SplitReader;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/** Reads the values that decide between the rows of a key. Only their pages are decoded. */
record VersionReader(FileSource source, Keying keying) implements Serializable {
  /** Adds the live ones among some rows of a file, whose keys are given by position. */
  void read(
      int number,
      Contest.Entrant entrant,
      Map<Long, KeyHash> keys,
      List<Version<UnsafeRow>> versions) {
    Positions all = new Positions();
    keys.keySet().forEach(all::add);
    Positions live = all.minus(DeletedRows.of(source, Split.whole(entrant.file())));
    if (entrant.columns().fields().isEmpty() || live.isEmpty()) {
      live.forEach(
          at ->
              versions.add(
                  new Version<>(
                      requireNonNull(keys.get(at)),
                      entrant.origin(),
                      new RowAddress(number, at),
                      null,
                      false,
                      null,
                      null)));
      return;
    }
    Type.Struct columns = entrant.columns().plus(ReservedFields.POSITION);
    Function<InternalRow, @Nullable Object> order = valueOf(columns, keying.order());
    Function<InternalRow, @Nullable Object> deletes = valueOf(columns, keying.deleteFlag());
    Function<InternalRow, @Nullable Object> rowId = valueOf(columns, ReservedFields.ROW_ID);
    UnsafeProjection whole =
        entrant.whole()
            ? UnsafeProjection.create(SparkTypes.toSpark(withoutReserved(columns)))
            : null;
    Split split = Split.whole(entrant.file().withDeletes(List.of()));
    Positions skipped = live.complement(0, entrant.file().file().recordCount());
    try (SplitReader reader = new SplitReader(source, split, columns, RowFilter.NONE, skipped)) {
      while (reader.next()) {
        for (int i = 0; i < reader.batch().numRows(); i++) {
          InternalRow row = reader.batch().getRow(i);
          long at = row.getLong(columns.fields().size() - 1);
          versions.add(
              new Version<>(
                  requireNonNull(keys.get(at)),
                  entrant.origin(),
                  new RowAddress(number, at),
                  order.apply(row),
                  Boolean.TRUE.equals(deletes.apply(row)),
                  (Long) rowId.apply(row),
                  whole == null ? null : whole.apply(row).copy()));
        }
      }
    }
  }

  private static Type.Struct withoutReserved(Type.Struct columns) {
    return new Type.Struct(
        columns.fields().stream().filter(field -> !ReservedFields.isReserved(field.id())).toList());
  }

  /** Gives null for a field that is not among the columns. */
  static Function<InternalRow, @Nullable Object> valueOf(
      Type.Struct columns, @Nullable Field field) {
    return field == null || new Schema(0, columns, Set.of()).find(field.id()).isEmpty()
        ? row -> null
        : new FieldReader(columns, field.id())::read;
  }
}
