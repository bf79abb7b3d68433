package io.serac.spark.upsert;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import io.serac.core.keyed.Coverage;
import io.serac.core.keyed.KeyHash;
import io.serac.core.keyed.Keying;
import io.serac.core.keyed.RowAddress;
import io.serac.core.keyed.Version;
import io.serac.core.scan.PlannedFile;
import io.serac.core.type.Type;
import io.serac.spark.compat.Flow;
import io.serac.spark.read.FileSource;
import io.serac.spark.storage.SparkStorage;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/**
 * Brings together the live rows that share a key with a written row. The index finds them; then
 * each file is opened once, and only the pages that hold them are read.
 *
 * @param files those of the runs, in the order of their numbers
 * @param written the run of the written files
 * @param others runs that cover all the other files
 */
record Contest(
    FileSource source,
    Keying keying,
    List<Entrant> files,
    Coverage written,
    List<Coverage> others,
    Effort effort) {
  /** The rows of a large file are read by several tasks, this many bits of positions each. */
  private static final int BLOCK_BITS = 20;

  private static final int FILES_PER_SHARE = 10_000;

  /**
   * A file, and what to read of its rows.
   *
   * @param columns some of the table's or, if {@code whole}, all; then perhaps the row's id
   */
  record Entrant(PlannedFile file, Version.Origin origin, Type.Struct columns, boolean whole)
      implements Serializable {}

  private record Candidate(KeyHash key, RowAddress place) implements Serializable {}

  /** A range of hashes to search, and some files to pass on. No task is sent all the files. */
  private record Share(int shard, Map<Integer, Entrant> files) implements Serializable {}

  /** For one task: rows to read, and files in which it may be given some. */
  private record Lot(List<Candidate> candidates, Map<Integer, Entrant> files)
      implements Serializable {}

  /** Each task has all the versions of its keys. A key with a single one may be among them. */
  Flow<Flow.Group<List<Version<UnsafeRow>>>> versions() {
    int tasks = effort.tasks();
    int shards = Ints.max(written.run().shards().size(), tasks, files.size() / FILES_PER_SHARE);
    List<Share> shares =
        IntStream.range(0, shards).mapToObj(shard -> new Share(shard, new HashMap<>())).toList();
    for (int number = 0; number < files.size(); number++) {
      shares.get(number % shards).files().put(number, files.get(number));
    }
    Search search = new Search(source.storage(), written, others, shards, tasks);
    VersionReader reader = new VersionReader(source, keying);
    return Flow.of(shares, effort.onDriver())
        .<Lot>regroup(tasks, search::lots)
        .regroup(tasks, group -> fetch(reader, group.values(), tasks));
  }

  static Collection<List<Version<UnsafeRow>>> byKey(Flow.Group<List<Version<UnsafeRow>>> group) {
    return Streams.stream(group.values())
        .flatMap(List::stream)
        .collect(groupingBy(Version::key))
        .values();
  }

  private record Search(
      SparkStorage storage, Coverage written, List<Coverage> others, int shards, int tasks)
      implements Serializable {
    Iterator<Flow.Routed<Lot>> lots(Share share) {
      Map<Integer, Lot> lots = new HashMap<>();
      written.readContested(
          storage,
          share.shard(),
          shards,
          others,
          (key, place) -> lotOf(place, lots).candidates().add(new Candidate(key, place)));
      share
          .files()
          .forEach(
              (number, entrant) -> {
                long rows = entrant.file().file().recordCount();
                for (long row = 0; row < rows; row += 1 << BLOCK_BITS) {
                  lotOf(new RowAddress(number, row), lots).files().put(number, entrant);
                }
              });
      return Flow.routed(lots);
    }

    private Lot lotOf(RowAddress place, Map<Integer, Lot> lots) {
      return lots.computeIfAbsent(
          Math.floorMod(place.file() + (place.position() >> BLOCK_BITS), tasks),
          absent -> new Lot(new ArrayList<>(), new HashMap<>()));
    }
  }

  private static Iterator<Flow.Routed<List<Version<UnsafeRow>>>> fetch(
      VersionReader reader, Iterator<Lot> lots, int tasks) {
    Map<Integer, Entrant> files = new HashMap<>();
    Map<Integer, Map<Long, KeyHash>> byFile = new HashMap<>();
    while (lots.hasNext()) {
      Lot lot = lots.next();
      files.putAll(lot.files());
      for (Candidate each : lot.candidates()) {
        byFile
            .computeIfAbsent(each.place().file(), absent -> new HashMap<>())
            .put(each.place().position(), each.key());
      }
    }
    List<Version<UnsafeRow>> versions = new ArrayList<>();
    byFile.forEach(
        (file, keys) -> reader.read(file, requireNonNull(files.get(file)), keys, versions));
    return Flow.routed(
        versions.stream().collect(groupingBy(each -> Math.floorMod(each.key().low(), tasks))));
  }
}
