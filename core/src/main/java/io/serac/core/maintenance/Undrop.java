package io.serac.core.maintenance;

import io.serac.core.catalog.Catalog;
import io.serac.core.catalog.DroppedTable;
import io.serac.core.catalog.TableName;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a DROP TABLE back. */
public record Undrop(Catalog catalog, Cleanup cleanup) {
  private static final Logger LOG = LoggerFactory.getLogger(Undrop.class);

  /** Gives the name back to the table that last had it. */
  public TableMetadata run(TableName name) {
    Storage storage = cleanup.environment().storage();
    List<DroppedTable> candidates = catalog.drops().named(name);
    if (catalog.table(name).current().isPresent()) {
      throw ErrorCode.TABLE_EXISTS.error(
          "The name %s is in use. A dropped table can only take back a name that is free.", name);
    }
    DroppedTable dropped =
        candidates.stream()
            .min(DroppedTable.LATEST_FIRST)
            .orElseThrow(
                () ->
                    ErrorCode.TABLE_NOT_FOUND.error(
                        "Serac has dropped no table %s, or it has been purged. If its files are"
                            + " still there, use register_table.",
                        name));
    if (!dropped.isIntact(storage)) {
      throw beingPurged(name);
    }
    TableMetadata table = dropped.read(storage);
    // It may have been registered, and purged or expired, under another name.
    cleanup.manifests().of(table.currentSnapshot().stream().toList());
    Optional<String> heir =
        Survivors.in(catalog, cleanup, (other, e) -> LOG.warn("Could not load {}", other, e))
            .heirOf(table, dropped.droppedMillis());
    if (heir.isPresent()) {
      throw ErrorCode.TABLE_EXISTS.error(
          "The dropped table %s lives on as %s, and two tables must not share files. Use that one.",
          name, heir.get());
    }
    TableMetadata restored = catalog.register(name, dropped.metadataFile());
    // A purge claims first and then looks for live tables, so one of the two sees the other.
    if (!dropped.isIntact(storage)) {
      catalog.dropTable(name, false);
      throw beingPurged(name);
    }
    dropped.forget(storage);
    return restored;
  }

  private static SeracException beingPurged(TableName name) {
    return ErrorCode.TABLE_NOT_FOUND.error(
        "purge_dropped has begun to delete the files of %s. Run it again to finish that.", name);
  }
}
