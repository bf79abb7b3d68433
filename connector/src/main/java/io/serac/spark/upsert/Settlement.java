package io.serac.spark.upsert;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.PeekingIterator;
import io.serac.core.filter.Condition;
import io.serac.core.filter.Match;
import io.serac.core.keyed.Keying;
import io.serac.core.keyed.RowAddress;
import io.serac.core.keyed.Verdict;
import io.serac.core.keyed.Version;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Positions;
import io.serac.core.metadata.SortOrder;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Split;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.spark.compat.Flow;
import io.serac.spark.convert.SparkTypes;
import io.serac.spark.read.FileSource;
import io.serac.spark.read.SplitRows;
import io.serac.spark.write.FileSink;
import io.serac.spark.write.TaskFiles;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.LongFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Judges each contested key, and writes the batch again, in its order, with only the rows that win.
 * A large file in which all win as they are is kept.
 *
 * @param bins the batch's files, in order, each list for one task
 * @param firstWritten the number that the batch's first file has in the contest
 * @param rows writes the table's columns and, from format 3 on, the ids of updated rows
 * @param deletes writes the table's columns
 */
record Settlement(
    FileSource source,
    Keying keying,
    List<List<ContentFile>> bins,
    int firstWritten,
    FileSink rows,
    FileSink deletes)
    implements Serializable {
  /** A task holds the edits of this many bits of row numbers at a time. */
  private static final int BLOCK_BITS = 16;

  private static final Edit UNCONTESTED = new Edit(0, true, null, null, List.of());

  /**
   * What some of the batch comes to.
   *
   * @param deletes the deletes to remember, with as little of their rows as the schema allows
   * @param replaced the stored rows that go, by their file's number
   */
  record Result(List<ContentFile> rows, List<ContentFile> deletes, Map<Integer, Positions> replaced)
      implements Serializable {}

  /** What becomes of a written row, which is known by its number in its bin. */
  private record Edit(
      long row,
      boolean wins,
      @Nullable Long rowId,
      @Nullable UnsafeRow merged,
      List<RowAddress> replaced)
      implements Serializable {
    int block() {
      return (int) (row >> BLOCK_BITS);
    }
  }

  /** Where a written file's rows begin. */
  private record Start(int bin, long row) {}

  List<Result> run(Flow<Flow.Group<List<Version<UnsafeRow>>>> versions) {
    return versions.<List<Edit>>regroup(bins.size(), this::judge).collect(this::apply);
  }

  private Iterator<Flow.Routed<List<Edit>>> judge(Flow.Group<List<Version<UnsafeRow>>> group) {
    List<Start> starts = starts();
    Function<List<Version<UnsafeRow>>, @Nullable UnsafeRow> merge =
        keying.partial() ? overlay() : line -> null;
    Map<List<Integer>, List<Edit>> edits = new HashMap<>();
    BiConsumer<RowAddress, LongFunction<Edit>> add =
        (place, editOf) -> {
          Start start = starts.get(place.file() - firstWritten);
          Edit edit = editOf.apply(start.row() + place.position());
          edits
              .computeIfAbsent(List.of(start.bin(), edit.block()), absent -> new ArrayList<>())
              .add(edit);
        };
    for (List<Version<UnsafeRow>> versions : Contest.byKey(group)) {
      Verdict<UnsafeRow> verdict = Verdict.on(versions);
      verdict
          .dropped()
          .forEach(place -> add.accept(place, row -> new Edit(row, false, null, null, List.of())));
      if (versions.size() > 1 && !verdict.applied().isEmpty()) {
        List<Version<UnsafeRow>> line = verdict.lineage();
        Long rowId = line.isEmpty() ? null : line.get(0).rowId();
        UnsafeRow merged = line.size() > 1 ? merge.apply(line) : null;
        List<RowAddress> replaced = verdict.replaced().stream().map(Version::place).toList();
        add.accept(
            verdict.applied().get(verdict.applied().size() - 1).place(),
            row -> new Edit(row, true, rowId, merged, replaced));
      }
    }
    return Iterators.transform(
        edits.entrySet().iterator(),
        each -> new Flow.Routed<>(each.getKey().get(0), each.getKey().get(1), each.getValue()));
  }

  private List<Start> starts() {
    List<Start> starts = new ArrayList<>();
    for (int bin = 0; bin < bins.size(); bin++) {
      long row = 0;
      for (ContentFile file : bins.get(bin)) {
        starts.add(new Start(bin, row));
        row += file.recordCount();
      }
    }
    return starts;
  }

  /** Takes each column from the latest version that has a value for it. */
  private Function<List<Version<UnsafeRow>>, @Nullable UnsafeRow> overlay() {
    StructType schema = SparkTypes.toSpark(deletes.columns());
    UnsafeProjection compact = UnsafeProjection.create(schema);
    return line -> {
      GenericInternalRow merged = new GenericInternalRow(schema.size());
      line.forEach(
          version -> copyValues(requireNonNull(version.row()), merged, schema, column -> true));
      return compact.apply(merged).copy();
    };
  }

  private static InternalRow copyValues(
      InternalRow from, InternalRow into, StructType schema, IntPredicate wanted) {
    for (int i = 0; i < schema.size(); i++) {
      if (wanted.test(i) && !from.isNullAt(i)) {
        into.update(i, from.get(i, schema.fields()[i].dataType()));
      }
    }
    return into;
  }

  private Result apply(Flow.Group<List<Edit>> group) {
    List<ContentFile> bin = bins.get(group.number());
    if (bin.size() == 1 && !group.values().hasNext() && !mayDelete(bin.get(0))) {
      return new Result(bin, List.of(), Map.of());
    }
    Map<Integer, Positions> replaced = new HashMap<>();
    List<ContentFile> remembered = new ArrayList<>();
    int unsorted = SortOrder.UNSORTED.id();
    List<ContentFile> kept =
        new TaskFiles(rows, unsorted, true)
            .writeAll(
                winners ->
                    remembered.addAll(
                        new TaskFiles(deletes, unsorted, true)
                            .writeAll(
                                gone ->
                                    copy(
                                        bin,
                                        Iterators.peekingIterator(group.values()),
                                        winners,
                                        gone,
                                        replaced))));
    return new Result(kept, remembered, replaced);
  }

  private boolean mayDelete(ContentFile file) {
    Field flag = keying.deleteFlag();
    return flag != null
        && Condition.equalTo(true).match(file.range(flag.id(), flag.type())) != Match.NONE;
  }

  private void copy(
      List<ContentFile> bin,
      PeekingIterator<List<Edit>> lots,
      TaskFiles winners,
      TaskFiles gone,
      Map<Integer, Positions> replaced) {
    Type.Struct columns = deletes.columns();
    StructType schema = SparkTypes.toSpark(columns);
    Function<InternalRow, @Nullable Object> isDelete =
        VersionReader.valueOf(columns, keying.deleteFlag());
    IntPredicate isRemembered = rememberedColumns(columns);
    GenericInternalRow rowId = new GenericInternalRow(1);
    JoinedRow withRowId = new JoinedRow();
    Map<Long, Edit> edits = new HashMap<>();
    try (SplitRows written =
        new SplitRows(
            source, Lists.transform(bin, file -> Split.whole(PlannedFile.of(file))), columns)) {
      for (long number = 0; written.hasNext(); number++) {
        InternalRow row = requireNonNull(written.next());
        while (lots.hasNext()
            && requireNonNull(lots.peek()).get(0).block() == number >> BLOCK_BITS) {
          requireNonNull(lots.next()).forEach(edit -> edits.put(edit.row(), edit));
        }
        Edit edit = requireNonNullElse(edits.remove(number), UNCONTESTED);
        edit.replaced()
            .forEach(
                place ->
                    replaced
                        .computeIfAbsent(place.file(), absent -> new Positions())
                        .add(place.position()));
        if (edit.wins() && !Boolean.TRUE.equals(isDelete.apply(row))) {
          rowId.update(0, edit.rowId());
          winners.write(withRowId.apply(requireNonNullElse(edit.merged(), row), rowId));
        } else if (edit.wins() && keying.remembersDeletes()) {
          gone.write(copyValues(row, new GenericInternalRow(schema.size()), schema, isRemembered));
        }
      }
    }
  }

  /** A delete often carries its row's last values, which should not outlive the row. */
  private IntPredicate rememberedColumns(Type.Struct columns) {
    Set<Integer> needed =
        new Schema(0, columns, Set.of())
            .select(keying.fieldIds()).fields().stream().map(Field::id).collect(toSet());
    return i -> columns.fields().get(i).required() || needed.contains(columns.fields().get(i).id());
  }
}
