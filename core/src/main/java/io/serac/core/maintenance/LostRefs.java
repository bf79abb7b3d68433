package io.serac.core.maintenance;

import com.google.common.collect.Sets;
import io.serac.core.codec.MetadataJson;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;
import java.util.List;
import java.util.Set;

/**
 * A REST server cannot be told to refuse an expiry if a new branch or tag has appeared, and drops
 * one whose snapshot expires. The versions between the expiry's base and its commit show this.
 */
final class LostRefs {
  private LostRefs() {}

  /** Throws if that happened, while the ref's files are still there to get it back from. */
  static void check(Storage storage, TableMetadata base, TableMetadata now) {
    Set<Long> expired = Sets.difference(base.snapshots().keySet(), now.snapshots().keySet());
    List<String> log = now.earlierFiles();
    for (String file : log.subList(log.indexOf(base.file()) + 1, log.size())) {
      TableMetadata between;
      try {
        between = MetadataJson.read(storage, file);
      } catch (SeracException e) {
        if (e.code() != ErrorCode.FILE_NOT_FOUND) {
          throw e;
        }
        continue; // the table deletes its old metadata files
      }
      if (!between.snapshots().keySet().containsAll(expired)) {
        return;
      }
      between
          .refs()
          .forEach(
              (name, ref) -> {
                if (expired.contains(ref.snapshotId())
                    && !base.refs().containsKey(name)
                    && !now.refs().containsKey(name)) {
                  throw ErrorCode.UNSAFE_CLEANUP.error(
                      "Snapshots of the table at %s were expired, and with them the catalog dropped the ref %s, which"
                          + " another writer had just created. No file was deleted. To read its rows, register %s under another name.",
                      base.location(), name, file);
                }
              });
    }
  }
}
