package io.serac.spark.upsert;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.serac.core.commit.Removal;
import io.serac.core.compaction.FileChooser;
import io.serac.core.filter.Condition;
import io.serac.core.filter.Filter;
import io.serac.core.filter.Match;
import io.serac.core.filter.ValueRange;
import io.serac.core.keyed.Coverage;
import io.serac.core.keyed.DeletedKeys;
import io.serac.core.keyed.Keying;
import io.serac.core.keyed.Run;
import io.serac.core.keyed.Version;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Positions;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Snapshot;
import io.serac.core.scan.Bins;
import io.serac.core.scan.PlannedFile;
import io.serac.core.type.Field;
import io.serac.core.type.ReservedFields;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.write.FileCopier;
import io.serac.spark.write.FileSink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** Works out what a batch does to one version of a keyed table, and writes the files for that. */
final class Resolver {
  /** Smaller files of a batch are joined. */
  private static final long BIN_BYTES = 16 << 20;

  private final LoadedTable table;
  private final CaseInsensitiveStringMap options;
  private final Keying keying;
  private final Indexer indexer;
  private final List<ContentFile> batch;

  private final long now = System.currentTimeMillis();

  /**
   * The changes to the written branch, and to that of the deletes.
   *
   * @param run the batch's keys
   */
  record Resolution(
      Run run,
      List<ContentFile> rows,
      Removal replaced,
      List<ContentFile> deletes,
      List<PlannedFile> forgotten) {}

  Resolver(LoadedTable table, CaseInsensitiveStringMap options, List<ContentFile> batch) {
    this.table = table;
    this.options = options;
    this.keying = Keying.of(table.schema(), table.metadata().properties());
    this.indexer = Indexer.of(table);
    this.batch = batch;
  }

  /** Resolves the batch as if the table were empty, and remembered nothing. */
  Resolution alone() {
    return indexer.despiteLosses(() -> resolve(List.of(), List.of(), List.of()));
  }

  Resolution againstTable() {
    DeletedKeys deleted = new DeletedKeys(table.metadata(), keying);
    List<PlannedFile> stored = filesOf(table.pin().snapshot());
    Map<Boolean, List<PlannedFile>> isForgotten =
        filesOf(keying.remembersDeletes() ? deleted.head().orElse(null) : null).stream()
            .collect(partitioningBy(file -> deleted.isForgotten(file, now)));
    return indexer.despiteLosses(
        () ->
            resolve(
                stored,
                requireNonNull(isForgotten.get(false)),
                requireNonNull(isForgotten.get(true))));
  }

  private List<PlannedFile> filesOf(@Nullable Snapshot snapshot) {
    return table.planner().plan(snapshot, Filter.allRows(), idsOf(keying.order())).files().stream()
        .filter(file -> file.liveRows().orElse(1) > 0)
        .toList();
  }

  private Resolution resolve(
      List<PlannedFile> stored, List<PlannedFile> remembered, List<PlannedFile> forgotten) {
    List<PlannedFile> earlier = ImmutableList.copyOf(Iterables.concat(stored, remembered));
    List<Coverage> index = indexer.cover(table, earlier, Ref.MAIN.equals(table.pin().branch()));
    Run run = indexer.build(batch);
    Effort effort = Effort.of(batch, keying.partial() ? bytesPerRow(stored) : 0);
    Set<String> made = new HashSet<>();
    try {
      Contest contest =
          new Contest(
              indexer.source(),
              keying,
              entrants(stored, remembered),
              Coverage.whole(run, earlier.size()),
              index,
              effort);
      List<Settlement.Result> results = settlement(earlier.size()).run(contest.versions());
      List<ContentFile> rows = results.stream().flatMap(result -> result.rows().stream()).toList();
      List<ContentFile> deletes =
          results.stream().flatMap(result -> result.deletes().stream()).toList();
      Iterables.concat(rows, deletes).forEach(file -> made.add(file.path()));
      batch.forEach(file -> made.remove(file.path()));

      Arrangement arrangement = new Arrangement(table, options, effort.onDriver());
      Resolution resolution =
          joiningSmallDeletes(
              new Resolution(
                  run,
                  arrangement.of(rows),
                  replaced(stored, results),
                  arrangement.of(deletes),
                  forgotten),
              remembered);
      Iterables.concat(resolution.rows(), resolution.deletes())
          .forEach(file -> made.remove(file.path()));
      return resolution;
    } catch (Exception e) { // Spark throws its checked exception undeclared
      indexer.discard(run);
      throw e;
    } finally {
      table.storage().discard(made);
    }
  }

  private static long bytesPerRow(List<PlannedFile> files) {
    return FileChooser.bytes(files)
        / Math.max(1, Indexer.rowsOf(Lists.transform(files, PlannedFile::file)));
  }

  private List<Contest.Entrant> entrants(List<PlannedFile> stored, List<PlannedFile> remembered) {
    Schema schema = table.schema();
    Predicate<PlannedFile> mayWin = mayBeNewerThanBatch();
    List<Contest.Entrant> entrants = new ArrayList<>();
    for (PlannedFile file : stored) {
      Type.Struct columns =
          keying.partial()
              ? schema.struct()
              : schema.select(mayWin.test(file) ? idsOf(keying.order()) : Set.of());
      entrants.add(
          new Contest.Entrant(
              file.withoutStats(),
              Version.Origin.STORED,
              file.file().firstRowId() == null ? columns : columns.plus(ReservedFields.ROW_ID),
              keying.partial()));
    }
    for (PlannedFile file : remembered) {
      entrants.add(
          new Contest.Entrant(
              file.withoutStats(),
              Version.Origin.REMEMBERED,
              schema.select(mayWin.test(file) ? idsOf(keying.order()) : Set.of()),
              false));
    }
    Type.Struct written =
        keying.partial()
            ? schema.struct()
            : schema.select(idsOf(keying.order(), keying.deleteFlag()));
    batch.forEach(
        file ->
            entrants.add(
                new Contest.Entrant(
                    PlannedFile.of(file).withoutStats(),
                    Version.Origin.WRITTEN,
                    written,
                    keying.partial())));
    return entrants;
  }

  private static Set<Integer> idsOf(@Nullable Field... fields) {
    return Stream.of(fields).filter(Objects::nonNull).map(Field::id).collect(toSet());
  }

  /** Events mostly arrive in order, and then statistics show that no stored order need be read. */
  private Predicate<PlannedFile> mayBeNewerThanBatch() {
    Field order = keying.order();
    if (order == null) {
      return file -> false;
    }
    List<ValueRange> ranges = Lists.transform(batch, file -> file.range(order.id(), order.type()));
    if (ranges.stream().anyMatch(range -> range.mayHaveNull() || range.lower() == null)) {
      return file -> true;
    }
    Condition newer =
        Condition.Compare.greaterThan(
            ranges.stream()
                .map(range -> requireNonNull(range.lower()))
                .min(Values::compare)
                .orElseThrow());
    return file -> newer.match(file.file().range(order.id(), order.type())) != Match.NONE;
  }

  private Settlement settlement(int firstWritten) {
    FileSink plain = FileSink.of(table, options).unpartitioned();

    return new Settlement(
        indexer.source(),
        keying,
        Bins.pack(batch, ContentFile::sizeInBytes, BIN_BYTES, 1),
        firstWritten,
        table.metadata().formatVersion() >= 3
            ? FileSink.of(table, options, ReservedFields.ROW_ID).unpartitioned()
            : plain,
        plain);
  }

  private static Removal replaced(List<PlannedFile> stored, List<Settlement.Result> results) {
    Map<Integer, Positions> byNumber = new TreeMap<>();
    for (Settlement.Result result : results) {
      result
          .replaced()
          .forEach(
              (file, rows) ->
                  byNumber.computeIfAbsent(file, absent -> new Positions()).addAll(rows));
    }
    Map<String, Positions> byPath = new HashMap<>();
    byNumber.forEach((file, rows) -> byPath.put(stored.get(file).path(), rows));
    return new Removal.Rows(
        byNumber.keySet().stream().map(file -> stored.get(file).withoutStats()).toList(),
        path -> requireNonNull(byPath.get(path)));
  }

  private Resolution joiningSmallDeletes(Resolution resolution, List<PlannedFile> remembered) {
    if (resolution.deletes().isEmpty()) {
      return resolution;
    }
    List<ContentFile> added = new ArrayList<>(resolution.deletes());
    List<PlannedFile> removed = new ArrayList<>(resolution.forgotten());
    for (List<PlannedFile> small :
        new DeletedKeys(table.metadata(), keying).toJoin(remembered, now)) {
      added.addAll(
          FileCopier.of(table, options)
              .copy(Lists.transform(small, file -> new FileCopier.Input(file, new Positions()))));
      removed.addAll(small);
    }
    return new Resolution(
        resolution.run(), resolution.rows(), resolution.replaced(), added, removed);
  }
}
