package io.serac.core.catalog;

import io.serac.core.catalog.CommitOutcome.LostRace;
import io.serac.core.catalog.CommitOutcome.Rejected;
import io.serac.core.codec.MetadataJson;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.option.TableProperties;
import java.util.Optional;

/**
 * A table whose current version is the highest numbered file in its folder.
 *
 * @param checkNewTable throws if no table may be created in the folder
 */
record FolderPointer(VersionFiles files, Runnable checkNewTable) implements TablePointer {
  @Override
  public Optional<TableMetadata> current() {
    return MetadataCache.readLatest(files.storage(), files::latest);
  }

  @Override
  public CommitOutcome swap(TableMetadata base, TableMetadata next, Proposal proposal) {
    String baseFile = base.file();
    if (movesFiles(base, next)) {
      return new Rejected(FileSystemCatalog.fixedLocation());
    }
    long version = baseFile == null ? 1 : VersionFiles.versionOf(baseFile) + 1;
    // The base decides, so that writers who race for a version also race for one name.
    boolean gzip =
        baseFile != null && TableProperties.GZIP_METADATA.validOrDefault(base.properties());
    Publication publication =
        new Publication(
            this, base, next, files.path(version, gzip), MetadataJson.write(next, gzip));
    if (files.find(version).isPresent() || !publication.baseStands()) {
      return new LostRace();
    }
    if (baseFile == null) {
      checkNewTable.run();
    }
    return publication.attempt();
  }

  private static boolean movesFiles(TableMetadata base, TableMetadata next) {
    Optional<String> metadataPath = TableProperties.METADATA_PATH.find(next.properties());
    return (base.file() != null && !base.location().equals(next.location()))
        || (metadataPath.isPresent()
            && !metadataPath.equals(TableProperties.METADATA_PATH.find(base.properties())));
  }
}
