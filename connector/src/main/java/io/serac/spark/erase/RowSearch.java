package io.serac.spark.erase;

import io.serac.core.erase.Eraser;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Positions;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Split;
import io.serac.core.storage.InputFile;
import io.serac.core.storage.Storage;
import io.serac.core.type.ReservedFields;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.spark.convert.FieldReader;
import io.serac.spark.read.FileSource;
import io.serac.spark.read.RowFilter;
import io.serac.spark.stored.PositionDeleteRows;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Finds, in a task, the stored rows of a file that match an erasure's condition. */
record RowSearch(FileSource source, List<Reading> readings) implements Serializable {
  /** The readings that decide the rows of a ref with this schema. */
  RowSearch under(Schema schema) {
    return new RowSearch(
        source, readings.stream().filter(each -> each.appliesUnder(schema)).toList());
  }

  Eraser.Finding search(ContentFile listed) {
    try {
      ContentFile file = measured(listed);
      boolean mayRepeatRows = file.content() == ContentFile.Content.POSITION_DELETES;
      for (Reading reading : readings) {
        Predicate<InternalRow> matches = reading.newTest();
        if (!source.visit(
                whole(file), withPosition(reading.columns()), reading.filter(), matches.negate())
            || (mayRepeatRows && repeatsMatch(file, reading, matches))) {
          return Eraser.Finding.MATCH;
        }
      }
      return Eraser.Finding.CLEAN;
    } catch (SeracException e) {
      return switch (e.code()) {
        case FILE_NOT_FOUND -> Eraser.Finding.MISSING;
        case CORRUPT_FILE, SCHEMA_MISMATCH -> Eraser.Finding.UNKNOWN;
        default -> throw e;
      };
    }
  }

  private ContentFile measured(ContentFile file) {
    if (file.sizeInBytes() != Storage.UNKNOWN_LENGTH) {
      return file;
    }
    try (InputFile opened = source.storage().open(file.path(), Storage.UNKNOWN_LENGTH)) {
      return Eraser.unlisted(file.path(), file.format(), opened.length());
    }
  }

  private boolean repeatsMatch(ContentFile file, Reading reading, Predicate<InternalRow> matches) {
    int width = reading.columns().fields().size();
    return width > 0
        && !source.visit(
            whole(file),
            Type.Struct.of(PositionDeleteRows.repeatedRow(reading.columns())),
            RowFilter.NONE,
            row -> row.isNullAt(0) || !matches.test(row.getStruct(0, width)));
  }

  Positions matches(ContentFile file) {
    Positions found = new Positions();
    for (Reading reading : readings) {
      Predicate<InternalRow> matches = reading.newTest();
      int position = reading.columns().fields().size();
      source.visit(
          whole(file),
          withPosition(reading.columns()),
          reading.filter(),
          row -> {
            if (matches.test(row)) {
              found.add(row.getLong(position));
            }
            return true;
          });
    }
    return found;
  }

  /** The paths of those of a file's equality deletes that hold the key of a matching row. */
  List<String> deletesWithKeys(PlannedFile file) {
    Positions matches = matches(file.file());
    Map<List<Integer>, Set<List<@Nullable Object>>> keysByIds = new HashMap<>();
    List<String> found = new ArrayList<>();
    for (PlannedFile.PlannedDelete delete : file.deletes()) {
      List<Integer> ids = delete.file().deletes().equalityIds();
      Type.Struct columns = delete.keyColumns();
      Function<InternalRow, List<@Nullable Object>> keyOf = FieldReader.tuple(columns, ids);
      Set<List<@Nullable Object>> keys =
          keysByIds.computeIfAbsent(ids, absent -> keysAt(file.file(), matches, columns, keyOf));
      if (!source.visit(
          whole(delete.file()), columns, RowFilter.NONE, row -> !keys.contains(keyOf.apply(row)))) {
        found.add(delete.file().path());
      }
    }
    return found;
  }

  private Set<List<@Nullable Object>> keysAt(
      ContentFile file,
      Positions rows,
      Type.Struct columns,
      Function<InternalRow, List<@Nullable Object>> keyOf) {
    Set<List<@Nullable Object>> keys = new HashSet<>();
    source.visit(
        whole(file),
        withPosition(columns),
        RowFilter.NONE,
        row -> {
          if (rows.contains(row.getLong(columns.fields().size()))) {
            keys.add(keyOf.apply(row));
          }
          return true;
        });
    return keys;
  }

  private static Type.Struct withPosition(Type.Struct columns) {
    return columns.plus(ReservedFields.POSITION);
  }

  private static Split whole(ContentFile file) {
    return Split.whole(PlannedFile.of(file));
  }
}
