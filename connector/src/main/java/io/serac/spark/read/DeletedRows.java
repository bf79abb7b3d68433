package io.serac.spark.read;

import io.serac.core.codec.DeletionVectors;
import io.serac.core.filter.Condition;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.Positions;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.PlannedFile.PlannedDelete;
import io.serac.core.scan.Split;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.ReservedFields;
import io.serac.core.type.Type;
import io.serac.spark.convert.FieldReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Resolves a data file's deletes, of every kind, to positions. The reader then skips those rows
 * without decoding them, so no kind of delete takes a scan off its vectorized path.
 */
public final class DeletedRows {
  private static final long MAX_KEY_BYTES = 64L << 20;

  private final FileSource source;
  private final Split split;
  private final long maxKeyBytes;
  private final Positions deleted = new Positions();

  private DeletedRows(FileSource source, Split split, long maxKeyBytes) {
    this.source = source;
    this.split = split;
    this.maxKeyBytes = maxKeyBytes;
  }

  /** At least the deleted positions that lie within the split. */
  public static Positions of(FileSource source, Split split) {
    return of(source, split, MAX_KEY_BYTES);
  }

  static Positions of(FileSource source, Split split, long maxKeyBytes) {
    DeletedRows rows = new DeletedRows(source, split, maxKeyBytes);
    Map<List<Integer>, List<PlannedDelete>> byKey = new LinkedHashMap<>();
    for (PlannedDelete delete : split.file().deletes()) {
      if (delete.isByEquality()) {
        byKey
            .computeIfAbsent(delete.file().deletes().equalityIds(), ids -> new ArrayList<>())
            .add(delete);
      } else if (delete.file().isVector()) {
        rows.deleted.addAll(DeletionVectors.read(source.storage(), delete.file()));
      } else {
        rows.addPositions(delete);
      }
    }
    byKey.forEach(rows::addEqualRows);
    return rows.deleted;
  }

  private void addPositions(PlannedDelete delete) {
    Field path = ReservedFields.DELETED_PATH;
    String wanted = split.file().path();
    RowFilter ours =
        new RowFilter(
            new Filter.Predicate(path, Condition.equalTo(Bytes.utf8(wanted))),
            Type.Struct.of(path));
    UTF8String wantedText = UTF8String.fromString(wanted);
    source.visit(
        whole(delete),
        Type.Struct.of(ReservedFields.DELETED_POSITION, path),
        ours,
        row -> {
          if (wantedText.equals(row.getUTF8String(1))) {
            deleted.add(row.getLong(0));
          }
          return true;
        });
  }

  /**
   * Takes as many keys as fit the memory budget at a time, and passes over the data for each lot.
   */
  private void addEqualRows(List<Integer> fieldIds, List<PlannedDelete> deletes) {
    Type.Struct columns = deletes.get(0).keyColumns();
    Function<InternalRow, List<@Nullable Object>> keyOf = FieldReader.tuple(columns, fieldIds);
    Set<List<@Nullable Object>> keys = new HashSet<>();
    AtomicLong bytes = new AtomicLong();
    for (PlannedDelete delete : deletes) {
      source.visit(
          whole(delete),
          columns,
          RowFilter.NONE,
          row -> {
            List<@Nullable Object> key = keyOf.apply(row);
            if (keys.add(key) && bytes.addAndGet(heapSize(key)) > maxKeyBytes) {
              addRowsWith(keys, columns, keyOf);
              keys.clear();
              bytes.set(0);
            }
            return true;
          });
    }
    if (!keys.isEmpty()) {
      addRowsWith(keys, columns, keyOf);
    }
  }

  private void addRowsWith(
      Set<List<@Nullable Object>> keys,
      Type.Struct columns,
      Function<InternalRow, List<@Nullable Object>> keyOf) {
    int position = columns.fields().size();
    source.visit(
        split,
        columns.plus(ReservedFields.POSITION),
        RowFilter.NONE,
        row -> {
          if (keys.contains(keyOf.apply(row))) {
            deleted.add(row.getLong(position));
          }
          return true;
        });
  }

  private static long heapSize(List<@Nullable Object> key) {
    long size = 96;
    for (Object value : key) {
      size += 32 + (value instanceof Bytes bytes ? bytes.length() : 0);
    }
    return size;
  }

  private static Split whole(PlannedDelete delete) {
    return Split.whole(PlannedFile.of(delete.file()));
  }
}
