package io.serac.core.catalog;

import com.google.common.collect.Lists;
import io.serac.core.codec.MetadataJson;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;
import java.util.Comparator;
import java.util.List;

/**
 * A table that was dropped without PURGE.
 *
 * @param metadataFile its last version
 * @param records the files that remember it; it is forgotten once the last of them is deleted
 */
public record DroppedTable(
    TableName name, long droppedMillis, String metadataFile, List<String> records) {
  public static final Comparator<DroppedTable> LATEST_FIRST =
      Comparator.comparingLong(DroppedTable::droppedMillis).reversed();

  /** Under the name that the file had, which tells a folder that was copied from its original. */
  public TableMetadata read(Storage storage) {
    return MetadataJson.read(storage, metadataFile).storedAt(FolderDrops.formerName(metadataFile));
  }

  /** Its metadata files that are not records. In a folder their names may now be another's. */
  public List<String> otherVersions(Storage storage, TableMetadata table) {
    return records.contains(metadataFile)
        ? List.of()
        : Lists.reverse(UniqueFiles.ownedBy(storage, table));
  }

  /** The file by which a purge tells {@code undrop} that it has begun. */
  public String claim() {
    return lastRecord() + ".purging";
  }

  /** The claim is asked for first, since a purge deletes it last. */
  public boolean isIntact(Storage storage) {
    return !storage.fileExists(claim()) && storage.fileExists(lastRecord());
  }

  public void forget(Storage storage) {
    records.forEach(storage::delete);
    storage.delete(claim());
  }

  private String lastRecord() {
    return records.get(records.size() - 1);
  }
}
