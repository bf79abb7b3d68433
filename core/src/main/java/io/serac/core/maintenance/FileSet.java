package io.serac.core.maintenance;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import io.serac.core.codec.ManifestReader;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;
import io.serac.core.type.Type;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Some files, described briefly enough to be sent to the task that finds them. */
public sealed interface FileSet extends Serializable {
  Stream<TableFile> read(Storage storage);

  /** About how many files there are, as far as that is known without reading. */
  long size();

  /** The same files in parts that can be read side by side. */
  default List<FileSet> split(Storage storage) {
    return List.of(this);
  }

  static long sizeOf(List<? extends FileSet> sets) {
    return sets.stream().mapToLong(FileSet::size).sum();
  }

  static List<FileSet> named(Collection<TableFile> files) {
    return Streams.stream(Iterables.partition(files, 10_000))
        .<FileSet>map(part -> new Named(List.copyOf(part)))
        .toList();
  }

  record Named(List<TableFile> files) implements FileSet {
    @Override
    public Stream<TableFile> read(Storage storage) {
      return files.stream();
    }

    @Override
    public long size() {
      return files.size();
    }
  }

  /** The live entries of a manifest. */
  record Entries(Manifest manifest, Type.Struct partitionType) implements FileSet {

    static Entries of(TableMetadata table, Manifest manifest) {
      return new Entries(
          manifest, table.partitionType(table.spec(manifest.specId()), table.schema()));
    }

    List<ContentFile> files(Storage storage) {
      List<ContentFile> files = new ArrayList<>();
      ManifestReader.read(
          storage,
          manifest,
          partitionType,
          id -> false,
          entry -> {
            if (entry.isLive()) {
              files.add(entry.file());
            }
          });
      return files;
    }

    @Override
    public Stream<TableFile> read(Storage storage) {
      return files(storage).stream().map(TableFile::of);
    }

    @Override
    public long size() {
      return manifest.liveFiles();
    }
  }

  /** The entries of a manifest that no snapshot may need any more: none, if it is unreadable. */
  record Abandoned(Entries entries) implements FileSet {
    private static final Logger LOG = LoggerFactory.getLogger(Abandoned.class);

    @Override
    public Stream<TableFile> read(Storage storage) {
      try {
        return entries.read(storage);
      } catch (SeracException e) {
        LOG.warn("Skipping the files of {}: {}", entries.manifest().path(), e.getMessage());
        return Stream.empty();
      }
    }

    @Override
    public long size() {
      return entries.size();
    }
  }

  /** The files at any depth below a folder that may be orphans. */
  record Below(String folder, OrphanRule rule) implements FileSet {
    @Override
    public Stream<TableFile> read(Storage storage) {
      return admitted(storage, storage.walk(folder));
    }

    @Override
    public long size() {
      return 0;
    }

    @Override
    public List<FileSet> split(Storage storage) {
      List<Storage.Listed> children = storage.list(folder);
      List<FileSet> parts =
          new ArrayList<>(
              named(
                  admitted(storage, children.stream().filter(child -> !child.isFolder()))
                      .toList()));
      children.stream()
          .filter(Storage.Listed::isFolder)
          .map(child -> folder + "/" + child.name())
          .filter(inner -> !rule.ownership().spellings().isLink(inner))
          .forEach(inner -> parts.add(new Below(inner, rule)));
      return parts;
    }

    /** Those of the files in a user's listing, each with its time, that belong to this set. */
    public Stream<TableFile> among(Storage storage, Stream<Map.Entry<String, Long>> listing) {
      Spellings spellings = rule.ownership().spellings();
      Place root = spellings.place(folder);
      Set<String> checked = new HashSet<>();
      return listing
          .filter(file -> root.holds(spellings.place(file.getKey())))
          .filter(file -> rule.admits(storage, file.getKey(), file.getValue()))
          .map(
              file -> {
                // The listing may leave out the metadata that would give another table away.
                rule.neighbours().checkAbove(storage, file.getKey(), checked);
                return new TableFile(file.getKey(), TableFile.Kind.OTHER);
              });
    }

    private Stream<TableFile> admitted(Storage storage, Stream<Storage.Listed> files) {
      return files
          .filter(file -> rule.admits(storage, folder + "/" + file.name(), file.modifiedMillis()))
          .map(file -> new TableFile(folder + "/" + file.name(), TableFile.Kind.OTHER));
    }
  }
}
