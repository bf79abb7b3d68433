package io.serac.spark.upsert;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.serac.core.commit.ReadSet;
import io.serac.core.error.ErrorCode;
import io.serac.core.keyed.Coverage;
import io.serac.core.keyed.Entries;
import io.serac.core.keyed.KeyHash;
import io.serac.core.keyed.KeyHasher;
import io.serac.core.keyed.Keying;
import io.serac.core.keyed.LostShardException;
import io.serac.core.keyed.RecordIndex;
import io.serac.core.keyed.Run;
import io.serac.core.keyed.Shard;
import io.serac.core.keyed.ShardFile;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.Positions;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Split;
import io.serac.core.scan.SplitPlanner;
import io.serac.core.type.Field;
import io.serac.core.type.ReservedFields;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.spark.compat.Flow;
import io.serac.spark.convert.FieldReader;
import io.serac.spark.read.FileSource;
import io.serac.spark.read.RowFilter;
import io.serac.spark.read.SplitReader;
import io.serac.spark.read.SplitRows;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.source.Setting;
import io.serac.spark.write.WriteOptions;
import java.io.Serializable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Makes runs of the record index: from data files, or from other runs. */
record Indexer(
    FileSource source, Type.Struct columns, List<Integer> keyIds, String folder, long maxDriverRows)
    implements Serializable {
  /** Fewer uncovered rows and files than these are scanned anew by each write. */
  private static final long ROWS_WORTH_A_RUN = 50_000;

  private static final int FILES_WORTH_A_RUN = 8;

  private static final int MAX_LOSSES = 100;
  private static final int ROWS_PER_SHIPMENT = 500_000;
  private static final SplitPlanner TASKS = new SplitPlanner(64 << 20, 1 << 20, 1);

  /** A part of a data file, and the number that the run gives that file's first row. */
  private record Piece(Split split, long firstRow) implements Serializable {}

  static Indexer of(LoadedTable table) {
    Schema schema = table.schema();
    return new Indexer(
        FileSource.of(table, CaseInsensitiveStringMap.empty()),
        schema.select(schema.identifierIds()).plus(ReservedFields.POSITION),
        Keying.keyOf(schema).stream().map(Field::id).toList(),
        Locations.indexFolder(table.metadata()),
        Setting.fromSession(WriteOptions.MAX_DRIVER_UPSERT_ROWS));
  }

  /** The table's index, after it has been made to cover all these files. */
  List<Coverage> cover(LoadedTable table, List<PlannedFile> files, boolean tidies) {
    if (files.isEmpty()) {
      return List.of();
    }
    List<ContentFile> all = Lists.transform(files, PlannedFile::file);
    RecordIndex index =
        new RecordIndex(table.storage(), table.metadata(), Keying.keyOf(table.schema()), all);
    if (tidies) {
      index.tidy(this::merge, System.currentTimeMillis());
    }
    List<ContentFile> rest = Lists.transform(index.uncovered(), all::get);
    if (!rest.isEmpty()) {
      index.add(build(rest, rest.size() >= FILES_WORTH_A_RUN || rowsOf(rest) >= ROWS_WORTH_A_RUN));
    }
    return index.runs();
  }

  /** A run of some files that is no part of the index yet. */
  Run build(List<ContentFile> files) {
    return build(files, rowsOf(files) > maxDriverRows);
  }

  private Run build(List<ContentFile> files, boolean stored) {
    List<Run.Covered> covered = files.stream().map(Run.Covered::of).toList();
    long[] firsts = Run.firstRows(covered);
    Map<String, Long> firstRows =
        IntStream.range(0, files.size())
            .boxed()
            .collect(toMap(i -> files.get(i).path(), i -> firsts[i]));
    List<List<Piece>> tasks =
        TASKS
            .plan(files.stream().map(file -> PlannedFile.of(file).withoutStats()).toList())
            .stream()
            .map(
                splits ->
                    splits.stream()
                        .map(
                            split ->
                                new Piece(
                                    split, requireNonNull(firstRows.get(split.file().path()))))
                        .toList())
            .toList();
    long rows = rowsOf(files);
    int shards = Run.shardsFor(rows);
    Run run =
        new Run(
            covered,
            Flow.of(tasks, rows <= maxDriverRows)
                .<Entries>regroup(
                    shards,
                    pieces ->
                        Iterators.concat(
                            Iterators.transform(
                                pieces.iterator(), piece -> shipments(piece, shards))))
                .collect(
                    group -> {
                      Entries entries = new Entries();
                      group.values().forEachRemaining(entries::addAll);
                      return stored
                          ? ShardFile.write(source.storage(), folder, entries)
                          : Shard.hold(entries);
                    }));
    if (run.size() != rows) {
      throw ErrorCode.CORRUPT_FILE.error(
          "Data files that should hold %d rows hold %d. Run verify on the table.",
          rows, run.size());
    }
    return run;
  }

  /** Hashes a piece's keys, and hands them on in lots that fit in memory. */
  private Iterator<Flow.Routed<Entries>> shipments(Piece piece, int shards) {
    Iterator<InternalRow> rows = new SplitRows(source, List.of(piece.split()), columns);
    Function<InternalRow, KeyHash> hashOf = hasher();
    int position = columns.fields().size() - 1;
    Supplier<Map<Integer, Entries>> nextLot =
        () -> {
          Map<Integer, Entries> lot = new HashMap<>();
          for (int taken = 0; taken < ROWS_PER_SHIPMENT && rows.hasNext(); taken++) {
            InternalRow row = rows.next();
            KeyHash hash = hashOf.apply(row);
            lot.computeIfAbsent(hash.shard(shards), absent -> new Entries())
                .add(hash, piece.firstRow() + row.getLong(position));
          }
          return lot;
        };
    return Iterators.concat(
        Stream.iterate(nextLot.get(), lot -> !lot.isEmpty(), shipped -> nextLot.get())
            .map(Flow::routed)
            .iterator());
  }

  private Function<InternalRow, KeyHash> hasher() {
    return FieldReader.tuple(columns, keyIds).andThen(new KeyHasher()::hash);
  }

  /**
   * Runs are sorted alike, so each task reads only its own range of each, and nothing is shuffled.
   */
  private Run merge(List<Coverage> inputs) {
    Map<Integer, Run.Covered> kept = new TreeMap<>();
    inputs.forEach(
        input ->
            input
                .numbers()
                .forEach((own, number) -> kept.put(number, input.run().files().get(own))));
    Map<Integer, Long> firstRows = new HashMap<>();
    long rows = 0;
    for (Map.Entry<Integer, Run.Covered> file : kept.entrySet()) {
      firstRows.put(file.getKey(), rows);
      rows += file.getValue().rows();
    }
    int shards = Run.shardsFor(rows);
    return new Run(
        List.copyOf(kept.values()),
        Flow.numbers(shards, rows <= maxDriverRows)
            .collect(
                shard -> {
                  Entries entries = new Entries();
                  for (Coverage input : inputs) {
                    input.readShard(
                        source.storage(),
                        shard,
                        shards,
                        (hash, place) ->
                            entries.add(
                                hash,
                                requireNonNull(firstRows.get(place.file())) + place.position()));
                  }
                  return ShardFile.write(source.storage(), folder, entries);
                }));
  }

  /** Tells whether a file of another commit has a key of the run. It gives up on a large file. */
  ReadSet.Probe probeFor(Run run) {
    return (file, among) -> {
      if ((among == null ? file.recordCount() : among.size()) > ROWS_PER_SHIPMENT) {
        return true;
      }
      Function<InternalRow, KeyHash> hashOf = hasher();
      Entries keys = new Entries();
      Positions skipped = among == null ? new Positions() : among.complement(0, file.recordCount());
      try (SplitReader reader =
          new SplitReader(
              source, Split.whole(PlannedFile.of(file)), columns, RowFilter.NONE, skipped)) {
        while (reader.next()) {
          reader.batch().rowIterator().forEachRemaining(row -> keys.add(hashOf.apply(row), 0));
        }
      }
      Set<KeyHash> shared = new HashSet<>();
      try {
        Coverage.find(
            source.storage(),
            List.of(Coverage.whole(run, 0)),
            keys,
            (hash, place) -> shared.add(hash));
      } catch (LostShardException e) {
        return true;
      }
      return !shared.isEmpty();
    };
  }

  /** Does some work, and again without each file of the index that it finds gone or damaged. */
  <T> T despiteLosses(Supplier<T> work) {
    Set<String> lost = new HashSet<>();
    while (true) {
      try {
        return work.get();
      } catch (Exception e) { // Spark throws its checked exception undeclared
        Optional<String> path = LostShardException.behind(e);
        if (path.isEmpty() || !lost.add(path.get()) || lost.size() > MAX_LOSSES) {
          throw e;
        }
        source.storage().delete(path.get());
      }
    }
  }

  void discard(Run run) {
    source.storage().discard(Lists.transform(run.shardFiles(), ShardFile::path));
  }

  static long rowsOf(List<ContentFile> files) {
    return files.stream().mapToLong(ContentFile::recordCount).sum();
  }
}
