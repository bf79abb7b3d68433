package io.serac.spark.upsert;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import io.serac.core.keyed.Coverage;
import io.serac.core.keyed.KeyHash;
import io.serac.core.keyed.Keying;
import io.serac.core.keyed.RowAddress;
import io.serac.core.keyed.Version;
import io.serac.core.metadata.Positions;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Split;
import io.serac.core.type.Field;
import io.serac.core.type.ReservedFields;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.spark.compat.Flow;
import io.serac.spark.convert.FieldReader;
import io.serac.spark.convert.SparkTypes;
import io.serac.spark.read.DeletedRows;
import io.serac.spark.read.FileSource;
import io.serac.spark.read.RowFilter;
import io.serac.spark.read.SplitReader;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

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
    Effort effort)
    implements Serializable {
  /** The rows of a large file are read by several tasks, this many bits of positions each. */
  private static final int BLOCK_BITS = 20;

  /**
   * A file, and what to read of its rows.
   *
   * @param columns some of the table's or, if {@code whole}, all; then perhaps the row's id
   */
  record Entrant(PlannedFile file, Version.Origin origin, Type.Struct columns, boolean whole)
      implements Serializable {}

  private record Candidate(KeyHash key, RowAddress place) implements Serializable {}

  /** Each task has all the versions of its keys. A key with a single one may be among them. */
  Flow<Flow.Group<List<Version<UnsafeRow>>>> versions() {
    int shards = Math.max(written.run().shards().size(), effort.tasks());
    return Flow.numbers(shards, effort.onDriver())
        .<List<Candidate>>regroup(effort.tasks(), shard -> candidates(shard, shards))
        .regroup(effort.tasks(), this::fetch);
  }

  static Collection<List<Version<UnsafeRow>>> byKey(Flow.Group<List<Version<UnsafeRow>>> group) {
    return Streams.stream(group.values())
        .flatMap(List::stream)
        .collect(groupingBy(Version::key))
        .values();
  }

  private Iterator<Flow.Routed<List<Candidate>>> candidates(int shard, int shards) {
    List<Candidate> found = new ArrayList<>();
    written.readContested(
        source.storage(),
        shard,
        shards,
        others,
        (key, place) -> found.add(new Candidate(key, place)));
    return route(found, each -> each.place().file() + (each.place().position() >> BLOCK_BITS));
  }

  private Iterator<Flow.Routed<List<Version<UnsafeRow>>>> fetch(Flow.Group<List<Candidate>> group) {
    Map<Integer, Map<Long, KeyHash>> byFile = new HashMap<>();
    Streams.stream(group.values())
        .flatMap(List::stream)
        .forEach(
            each ->
                byFile
                    .computeIfAbsent(each.place().file(), absent -> new HashMap<>())
                    .put(each.place().position(), each.key()));
    List<Version<UnsafeRow>> versions = new ArrayList<>();
    byFile.forEach((file, keys) -> fetch(file, keys, versions));
    return route(versions, version -> version.key().low());
  }

  private void fetch(int number, Map<Long, KeyHash> keys, List<Version<UnsafeRow>> versions) {
    Entrant entrant = files.get(number);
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
    Function<InternalRow, @Nullable Object> order = reader(columns, keying.order());
    Function<InternalRow, @Nullable Object> deletes = reader(columns, keying.deleteFlag());
    Function<InternalRow, @Nullable Object> rowId = reader(columns, ReservedFields.ROW_ID);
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
  static Function<InternalRow, @Nullable Object> reader(
      Type.Struct columns, @Nullable Field field) {
    return field == null || new Schema(0, columns, Set.of()).find(field.id()).isEmpty()
        ? row -> null
        : new FieldReader(columns, field.id())::read;
  }

  private <V> Iterator<Flow.Routed<List<V>>> route(List<V> values, ToLongFunction<V> group) {
    return Iterators.transform(
        values.stream()
            .collect(groupingBy(value -> Math.floorMod(group.applyAsLong(value), effort.tasks())))
            .entrySet()
            .iterator(),
        each -> new Flow.Routed<>(each.getKey(), 0, each.getValue()));
  }
}
