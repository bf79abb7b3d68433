package io.serac.core.catalog;

import static java.util.Objects.requireNonNull;

import io.serac.core.catalog.MetadataFile.OfView;
import io.serac.core.catalog.Registry.Kind;
import io.serac.core.codec.ViewJson;
import io.serac.core.storage.Storage;
import io.serac.core.view.ViewMetadata;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The views of a {@link RegistryCatalog}. */
record RegistryViews(RegistryCatalog catalog, Storage storage, Registry registry)
    implements ViewStore {
  @Override
  public Optional<ViewMetadata> load(TableName name) {
    return registry.fileOf(name, Kind.VIEW).map(file -> ViewJson.read(storage, file));
  }

  @Override
  public boolean swap(TableName name, @Nullable ViewMetadata base, ViewMetadata next) {
    String baseFile = base == null ? null : base.file();
    if (base == null) {
      if (registry.fileOf(name, Kind.VIEW).isPresent()) {
        return false;
      }
      RegistryCatalog.checkFree(registry, name);
    }
    String path =
        UniqueFiles.after(baseFile, next.location() + "/" + VersionFiles.METADATA_FOLDER, false);
    storage.write(path, ViewJson.write(next));
    OfView expected = base == null ? null : new OfView(requireNonNull(baseFile), base);
    if (new Swap(storage, registry, name, expected, new OfView(path, next)).runTwiceIfUnknown()) {
      return true;
    }
    storage.discard(List.of(path));
    return false;
  }

  /** The files stay: another catalog may have registered them. */
  @Override
  public boolean drop(TableName name) {
    return registry.fileOf(name, Kind.VIEW).isPresent() && registry.remove(name);
  }

  @Override
  public void rename(TableName from, TableName to) {
    catalog.rename(Kind.VIEW, from, to);
  }

  @Override
  public List<TableName> list(List<String> namespace) {
    return registry.list(catalog.existing(namespace), Kind.VIEW);
  }
}
