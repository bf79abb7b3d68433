package io.serac.core.catalog;

import io.serac.core.catalog.CommitOutcome.Committed;
import io.serac.core.catalog.CommitOutcome.LostRace;
import io.serac.core.catalog.CommitOutcome.Rejected;
import io.serac.core.catalog.CommitOutcome.Unknown;
import io.serac.core.catalog.MetadataFile.OfTable;
import io.serac.core.codec.MetadataJson;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.option.TableProperties;
import io.serac.core.storage.Storage;
import java.util.List;
import java.util.Optional;

/** A table whose current version is the file that a registry names. */
record RegistryPointer(Storage storage, Registry registry, TableName name) implements TablePointer {
  @Override
  public Optional<TableMetadata> current() {
    return MetadataCache.readLatest(storage, () -> registry.fileOf(name, Registry.Kind.TABLE));
  }

  @Override
  public CommitOutcome swap(TableMetadata base, TableMetadata next, Proposal proposal) {
    String baseFile = base.file();
    if (baseFile == null) {
      RegistryCatalog.checkFree(registry, name);
    }
    boolean gzip = TableProperties.GZIP_METADATA.validOrDefault(next.properties());
    String path = UniqueFiles.after(baseFile, Locations.metadataFolder(next), gzip);
    byte[] content = MetadataJson.write(next, gzip);
    storage.write(path, content);
    OfTable stored = new OfTable(path, next.storedAt(path));
    OfTable expected = baseFile == null ? null : new OfTable(baseFile, base);
    return attempt(new Swap(storage, registry, name, expected, stored), stored, content);
  }

  private CommitOutcome attempt(Swap swap, OfTable stored, byte[] content) {
    CommitOutcome failure;
    try {
      if (swap.run()) {
        return new Committed(MetadataCache.remember(stored.path(), content, stored.table()));
      }
      failure = new LostRace();
    } catch (RuntimeException e) {
      if (Swap.isUnknown(e)) {
        return new Unknown(e, () -> attempt(swap, stored, content));
      }
      failure = new Rejected(e);
    }
    storage.discard(List.of(stored.path()));
    return failure;
  }
}
