package io.serac.core.maintenance;

import com.google.common.collect.Lists;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;
import java.util.Collection;
import java.util.List;

/** Deletes the files of a table that is dropped with PURGE. */
public final class Purge {
  private final Cleanup cleanup;
  private final TableMetadata table;
  private final Ownership ownership;
  private final Sweep sweep;

  /** Refuses a table whose files may be shared, so make this before the table is dropped. */
  public Purge(Cleanup cleanup, TableMetadata table) {
    this.cleanup = cleanup;
    this.table = table;
    this.ownership = cleanup.ownership(table);
    Sweep.Effect effect =
        cleanup.dryRun() ? Sweep.Effect.DRY_RUN : Sweep.Effect.DELETE_FILES_AND_FOLDERS;
    this.sweep = new Sweep(ownership, Sweep.Mismatch.IGNORE, effect, 0);
  }

  /**
   * Deletes the table's own files that it refers to, then the folders that this left empty. A file
   * that is gone or unreadable does not keep the rest from being deleted.
   */
  public void deleteContents() {
    deleteFiles(List.of());
    deleteFolders();
  }

  /** Spares the files that other tables need. */
  Tally deleteFiles(List<FileSet> needed) {
    Collection<Manifest> manifests =
        cleanup.manifests().ofReadable(table.snapshots().values()).values();
    Tally content =
        cleanup.sweeper().sweep(sweep, Manifests.abandoned(table, manifests), () -> needed);
    Tally metadata =
        cleanup.sweeper().sweep(sweep, Manifests.withMetadata(table, manifests), () -> needed);
    return cleanup.report(table, content.plus(metadata, 0));
  }

  void deleteFolders() {
    Storage storage = cleanup.environment().storage();
    String index = Locations.indexFolder(table);
    storage.discard(Lists.transform(storage.list(index), file -> index + "/" + file.name()));
    sweep.prune(storage, index);
    sweep.prune(storage, Locations.metadataFolder(table));
    if (!ownership.isBorrowing() && !cleanup.spellings().isLink(table.location())) {
      try {
        storage.deleteFolder(table.location());
      } catch (SeracException e) {
        // A key for one table opens what is in its folder, but not the folder itself.
        if (e.code() != ErrorCode.ACCESS_DENIED) {
          throw e;
        }
      }
    }
  }
}
