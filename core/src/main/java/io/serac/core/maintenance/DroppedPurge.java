package io.serac.core.maintenance;

import io.serac.core.catalog.Catalog;
import io.serac.core.catalog.DroppedTable;
import io.serac.core.catalog.TableName;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Deletes the files of tables that were dropped without PURGE, but none that another table uses.
 */
public record DroppedPurge(Catalog catalog, Cleanup cleanup) {
  /**
   * What became of one table.
   *
   * @param objection why it was kept, or null if it was purged
   */
  public record Result(DroppedTable table, long deletedFiles, @Nullable String objection) {}

  /** The latest drop goes first, since an earlier one may be an earlier state of the same table. */
  public List<Result> run(Instant olderThan) {
    List<DroppedTable> old =
        catalog.drops().all().stream()
            .filter(dropped -> Instant.ofEpochMilli(dropped.droppedMillis()).isBefore(olderThan))
            .sorted(DroppedTable.LATEST_FIRST)
            .toList();
    Set<DroppedTable> doomed = new HashSet<>(old);
    doomed.removeIf(dropped -> readable(dropped).flatMap(this::refusal).isPresent());
    List<Result> results = new ArrayList<>();
    for (DroppedTable dropped : old) {
      Result result = purge(dropped, doomed);
      if (result.objection() != null) {
        doomed.remove(dropped);
      }
      results.add(result);
    }
    return results;
  }

  private Result purge(DroppedTable dropped, Set<DroppedTable> doomed) {
    Storage storage = cleanup.environment().storage();
    TableMetadata table = readable(dropped).orElse(null);
    if (table == null) {
      if (storage.fileExists(dropped.metadataFile())) {
        return new Result(dropped, 0, dropped.metadataFile() + " cannot be read.");
      } else if (!cleanup.dryRun()) {
        dropped.forget(storage); // it was registered again, and purged under that name
      }
      return new Result(dropped, 0, null);
    }
    Optional<String> refusal = refusal(table);
    if (refusal.isPresent()) {
      return new Result(dropped, 0, refusal.get());
    }
    // The claim of a purge that was interrupted stays, since some files may be gone.
    boolean claims = !cleanup.dryRun() && !storage.fileExists(dropped.claim());
    if (claims) {
      storage.overwrite(dropped.claim(), new byte[0]);
    }
    List<FileSet> needed;
    boolean begins = false;
    try {
      Survivors survivors = survivors(doomed);
      // A table is moved by registering it elsewhere, perhaps writing there, and then dropping it.
      Optional<String> heir = survivors.heirOf(table, table.lastUpdatedMillis());
      if (heir.isPresent()) {
        return new Result(dropped, 0, "It lives on as " + heir.get() + ".");
      }
      needed = survivors.files();
      begins = true;
    } finally {
      if (claims && !begins) {
        storage.delete(dropped.claim());
      }
    }
    Purge purge = new Purge(cleanup, table);
    long deleted = purge.deleteFiles(needed).total();
    List<String> versions = dropped.otherVersions(storage, table);
    if (!cleanup.dryRun()) {
      storage.discard(versions);
      dropped.forget(storage);
      purge.deleteFolders();
    }
    return new Result(dropped, deleted, null);
  }

  /** A table that can be brought back counts as live. Drops are listed last, so none slips by. */
  private Survivors survivors(Set<DroppedTable> doomed) {
    List<Survivors.Survivor> tables =
        new ArrayList<>(Survivors.in(catalog, cleanup, DroppedPurge::refuse).tables());
    for (DroppedTable other : catalog.drops().all()) {
      if (!doomed.contains(other) && other.isIntact(cleanup.environment().storage())) {
        readable(other)
            .ifPresent(
                table ->
                    tables.add(
                        new Survivors.Survivor("the dropped " + other.name(), table, false)));
      }
    }
    return new Survivors(cleanup, tables);
  }

  private Optional<String> refusal(TableMetadata table) {
    return Ownership.refusal(table, cleanup.spellings());
  }

  private Optional<TableMetadata> readable(DroppedTable dropped) {
    try {
      return Optional.of(dropped.read(cleanup.environment().storage()));
    } catch (SeracException e) {
      if (e.code() == ErrorCode.STORAGE_FAILURE || e.code() == ErrorCode.ACCESS_DENIED) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private static void refuse(TableName name, SeracException cause) {
    throw ErrorCode.UNSAFE_CLEANUP.error(
        cause,
        "Cannot tell which files %s uses, so nothing more is deleted. Repair or drop it: %s",
        name,
        cause.getMessage());
  }
}
