package io.serac.spark.upsert;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import com.google.common.base.Verify;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.serac.core.commit.Operation;
import io.serac.core.commit.Staging;
import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Filter;
import io.serac.core.keyed.Coverage;
import io.serac.core.keyed.Keying;
import io.serac.core.keyed.RowAddress;
import io.serac.core.keyed.Run;
import io.serac.core.keyed.Version;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Pin;
import io.serac.core.metadata.Positions;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Split;
import io.serac.core.storage.Storage;
import io.serac.core.type.Type;
import io.serac.spark.convert.FieldReader;
import io.serac.spark.read.RowFilter;
import io.serac.spark.read.SplitReader;
import io.serac.spark.source.LoadedTable;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Refuses an UPDATE, MERGE, import or change of the key that would leave a key of a keyed table
 * twice. It judges the snapshot that would be committed; after a lost race, only the files that are
 * new since the last look.
 */
public final class UniqueKeys implements Operation {
  private final LoadedTable table;
  private final Operation change;
  private final Set<String> checked = new HashSet<>();

  private UniqueKeys(LoadedTable table, Operation change) {
    this.table = table;
    this.change = change;
  }

  public static LoadedTable guard(LoadedTable table) {
    return Keying.isKeyed(table.metadata())
        ? table.committingWith(change -> table.committer().commit(new UniqueKeys(table, change)))
        : table;
  }

  /** For a change of the definition, which may make the table keyed or give it another key. */
  public static Operation after(LoadedTable table, Operation alteration) {
    return new UniqueKeys(table, alteration);
  }

  @Override
  public Proposal plan(TableMetadata base, Staging staging) {
    Proposal proposal = change.plan(base, staging);
    TableMetadata next = proposal.applyTo(base, base.lastUpdatedMillis());
    if (!next.uniqueKey().isEmpty() && !next.uniqueKey().equals(base.uniqueKey())) {
      next.currentSnapshot().ifPresent(head -> check(next, head, file -> true));
    }
    for (Update.AddSnapshot added :
        Iterables.filter(proposal.updates(), Update.AddSnapshot.class)) {
      Snapshot snapshot = added.snapshot();
      if (!next.uniqueKey().isEmpty() && !snapshot.operation().equals(Snapshot.DELETE)) {
        check(next, snapshot, file -> file.entry().snapshotId() == snapshot.id());
      }
    }
    return proposal;
  }

  private void check(TableMetadata next, Snapshot snapshot, Predicate<PlannedFile> isInDoubt) {
    LoadedTable after = table.at(next).pinnedAt(new Pin(next.schema(), snapshot, null));
    List<PlannedFile> live = after.files(Filter.allRows());
    Map<Boolean, List<PlannedFile>> isNew =
        live.stream()
            .collect(
                partitioningBy(
                    file ->
                        checked.isEmpty() ? isInDoubt.test(file) : !checked.contains(file.path())));
    List<PlannedFile> old = requireNonNull(isNew.get(false));
    List<PlannedFile> fresh = requireNonNull(isNew.get(true));
    Indexer indexer = Indexer.of(after);
    if (!fresh.isEmpty()) {
      List<PlannedFile> all = ImmutableList.copyOf(Iterables.concat(old, fresh));
      indexer
          .despiteLosses(() -> findDouble(after, indexer, all, old.size()))
          .ifPresent(
              place -> {
                throw ErrorCode.DUPLICATE_KEY.error(
                    "This statement would leave more than one row with the key %s in %s. Nothing was committed. Change the statement, or delete the other rows first.",
                    keyAt(indexer, all.get(place.file()), place.position()), table.name());
              });
    }
    live.forEach(file -> checked.add(file.path()));
  }

  private static Optional<RowAddress> findDouble(
      LoadedTable after, Indexer indexer, List<PlannedFile> all, int firstFresh) {
    List<ContentFile> fresh =
        Lists.transform(all.subList(firstFresh, all.size()), PlannedFile::file);
    List<Coverage> index = indexer.cover(after, all.subList(0, firstFresh), false);
    Run run = indexer.build(fresh);
    Effort effort = Effort.of(fresh, 0);
    try {
      return new Contest(
              indexer.source(),
              Keying.of(after.schema(), after.metadata().properties()),
              all.stream()
                  .map(
                      file ->
                          new Contest.Entrant(
                              file.withoutStats(), Version.Origin.STORED, Type.Struct.of(), false))
                  .toList(),
              Coverage.whole(run, firstFresh),
              index,
              effort)
              .versions()
              .collect(
                  group ->
                      Contest.byKey(group).stream()
                          .filter(versions -> versions.size() > 1)
                          .flatMap(List::stream)
                          .map(Version::place)
                          .filter(place -> place.file() >= firstFresh)
                          .limit(1)
                          .toList())
              .stream()
              .flatMap(List::stream)
              .findFirst();
    } finally {
      indexer.discard(run);
    }
  }

  private static List<@Nullable Object> keyAt(Indexer indexer, PlannedFile file, long position) {
    Positions others = Positions.of(position).complement(0, file.file().recordCount());
    try (SplitReader reader =
        new SplitReader(
            indexer.source(), Split.whole(file), indexer.columns(), RowFilter.NONE, others)) {
      Verify.verify(reader.next());
      return FieldReader.tuple(indexer.columns(), indexer.keyIds()).apply(reader.batch().getRow(0));
    }
  }

  @Override
  public void discard(Storage storage) {
    change.discard(storage);
  }
}
