package io.serac.spark.migration;

import io.serac.core.commit.Command;
import io.serac.core.commit.Isolation;
import io.serac.core.commit.ReadSet;
import io.serac.core.commit.Removal;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.migration.FileImport;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.upsert.UniqueKeys;
import io.serac.spark.write.PendingCommit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Commits imported files. A failure deletes only the files that were written for it.
 *
 * @param written those of the added files that are not the source's
 */
record ImportCommit(
    LoadedTable table,
    List<ContentFile> added,
    List<ContentFile> written,
    Removal removal,
    Map<String, String> summary) {

  private static final String SOURCE = "serac.imported-from";

  static Map<String, String> summary(Source source, Listing listing) {
    return Map.of(
        SOURCE, source.name(), "serac.skipped-files", String.valueOf(listing.skipped().size()));
  }

  /** When a table last imported from one of these sources, if that snapshot has not expired. */
  static Optional<Long> latestMillis(TableMetadata table, Set<String> sources) {
    return table.snapshots().values().stream()
        .filter(snapshot -> sources.contains(snapshot.summary().getOrDefault(SOURCE, "")))
        .map(Snapshot::timestampMillis)
        .max(Long::compare);
  }

  ImportCommit after(FileImport rules) {
    LoadedTable ruled =
        table.committingWith(change -> table.committer().commit(rules.andThen(change)));
    return new ImportCommit(ruled, added, written, removal, summary);
  }

  void run(Runnable beforeCommit) {
    PendingCommit pending = PendingCommit.ofImport(UniqueKeys.guard(table));
    try {
      beforeCommit.run();
      pending.commit(
          removal.isEmpty() ? Command.APPEND : Command.UPDATE,
          Isolation.SNAPSHOT,
          ReadSet.of(table.snapshotId(), Filter.noRows()),
          added,
          removal,
          summary);
    } catch (Exception e) { // Spark throws its checked exceptions undeclared
      pending.abort(written);
      throw e;
    }
  }
}
