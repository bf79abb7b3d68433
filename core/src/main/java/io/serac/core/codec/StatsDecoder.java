package io.serac.core.codec;

import com.google.common.collect.ImmutableMap;
import io.serac.core.filter.ValueRange;
import io.serac.core.metadata.ColumnStats;
import io.serac.core.type.Bytes;
import io.serac.core.type.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Gathers an entry's six maps of statistics by column, and passes over unwanted columns. */
final class StatsDecoder {
  private static final int DENSE_IDS = 1 << 14;
  private static final Column UNWANTED = new Column(-1);

  private final IntPredicate wanted;
  private final List<Column> filled = new ArrayList<>();
  private final Map<Integer, Column> sparse = new HashMap<>();
  private @Nullable Column[] dense = new Column[64];
  private boolean[] unwanted = new boolean[dense.length];

  private static final class Column {
    final Integer id;
    boolean isFilled;
    @Nullable Long size;
    @Nullable Long values;
    @Nullable Long nulls;
    @Nullable Long nans;
    @Nullable Bytes lower;
    @Nullable Bytes upper;
    @Nullable ValueRange range;
    @Nullable Type rangeType;

    Column(int id) {
      this.id = id;
    }

    ColumnStats stats() {
      return new ColumnStats(size, values, nulls, nans, lower, upper);
    }

    /** Each predicate on the column asks for this. */
    ValueRange range(Type type, long rowCount) {
      if (range == null || !type.equals(rangeType)) {
        range = stats().range(type, rowCount);
        rangeType = type;
      }
      return range;
    }

    void clear() {
      size = values = nulls = nans = null;
      lower = upper = null;
      range = null;
      isFilled = false;
    }
  }

  StatsDecoder(IntPredicate wanted) {
    this.wanted = wanted;
  }

  void read(AvroInput in, AvroShape map) throws IOException {
    SpecField kind = map.field();
    boolean holdsBounds = kind == SpecField.LOWER_BOUNDS || kind == SpecField.UPPER_BOUNDS;
    AvroShape value = map.element().parts().get(1);
    boolean isOptional = value.nullBranch() != AvroShape.NO_UNION;
    for (int count = in.readBlockCount(); count > 0; count = in.readBlockCount()) {
      for (int left = count; left > 0; left--) {
        left -= isOptional ? 0 : in.skipEntries(left, unwanted, holdsBounds);
        if (left == 0) {
          break;
        }
        Column column = column(in.readInt());
        if (isOptional && !in.isPresent(value)) {
          continue;
        }
        if (column != UNWANTED) {
          fill(column, kind, in);
        } else if (holdsBounds) {
          in.skip(in.readSize());
        } else {
          in.skipNumber();
        }
      }
    }
  }

  private void fill(Column column, SpecField kind, AvroInput in) throws IOException {
    switch (kind) {
      case COLUMN_SIZES -> column.size = in.readLong();
      case VALUE_COUNTS -> column.values = in.readLong();
      case NULL_COUNTS -> column.nulls = in.readLong();
      case NAN_COUNTS -> column.nans = in.readLong();
      case LOWER_BOUNDS -> column.lower = in.readBytes();
      default -> column.upper = in.readBytes();
    }
    if (!column.isFilled) {
      column.isFilled = true;
      filled.add(column);
    }
  }

  /** Forgets the entry that was read. */
  void clear() {
    for (int i = 0; i < filled.size(); i++) {
      filled.get(i).clear();
    }
    filled.clear();
  }

  ValueRange range(int fieldId, Type type, long rowCount) {
    Column column = column(fieldId);
    return column.isFilled ? column.range(type, rowCount) : ValueRange.unknown(type);
  }

  Map<Integer, ColumnStats> byField() {
    if (filled.isEmpty()) {
      return Map.of();
    }
    ImmutableMap.Builder<Integer, ColumnStats> stats =
        ImmutableMap.builderWithExpectedSize(filled.size());
    for (Column column : filled) {
      stats.put(column.id, column.stats());
    }
    return stats.buildOrThrow();
  }

  private Column column(int id) {
    if (id < 0 || id >= DENSE_IDS) {
      return sparse.computeIfAbsent(id, this::newColumn);
    }
    if (id >= dense.length) {
      dense = Arrays.copyOf(dense, 2 * id);
      unwanted = Arrays.copyOf(unwanted, dense.length);
    }
    Column column = dense[id];
    if (column == null) {
      column = newColumn(id);
      dense[id] = column;
      unwanted[id] = column == UNWANTED;
    }
    return column;
  }

  private Column newColumn(int id) {
    return wanted.test(id) ? new Column(id) : UNWANTED;
  }
}
