package io.serac.core.maintenance;

import io.serac.core.catalog.Catalog;
import io.serac.core.catalog.TableName;
import io.serac.core.codec.MetadataJson;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The tables that may still use a dropped table's files. */
record Survivors(Cleanup cleanup, List<Survivor> tables) {
  private static final Pattern VERSION = Pattern.compile(".*\\.metadata\\.json(\\.gz)?");

  /** A store's clock may be this far behind ours. */
  private static final long SKEW_MILLIS = 60_000;

  /** One that is not live was dropped, and may have lost files to a table that succeeded it. */
  record Survivor(String name, TableMetadata table, boolean isLive) {}

  /**
   * Loads every table of a catalog. It lists until no new name appears, so a rename hides none.
   *
   * @param unreadable told of each table that cannot be loaded
   */
  static Survivors in(
      Catalog catalog, Cleanup cleanup, BiConsumer<TableName, SeracException> unreadable) {
    List<Survivor> tables = new ArrayList<>();
    Set<TableName> seen = new HashSet<>();
    for (int before = -1; before < seen.size(); ) {
      before = seen.size();
      for (TableName name : namesIn(catalog, List.of())) {
        try {
          if (seen.add(name)) {
            catalog
                .table(name)
                .current()
                .ifPresent(table -> tables.add(new Survivor(name.toString(), table, true)));
          }
        } catch (SeracException e) {
          unreadable.accept(name, e);
        }
      }
    }
    return new Survivors(cleanup, tables);
  }

  private static List<TableName> namesIn(Catalog catalog, List<String> namespace) {
    List<TableName> names = new ArrayList<>(catalog.listTables(namespace));
    catalog.listNamespaces(namespace).forEach(inner -> names.addAll(namesIn(catalog, inner)));
    return names;
  }

  /** Every file that any of their snapshots needs. */
  List<FileSet> files() {
    return tables.stream().flatMap(each -> filesOf(each).stream()).toList();
  }

  private List<FileSet> filesOf(Survivor survivor) {
    TableMetadata table = survivor.table();
    Collection<Snapshot> snapshots = table.snapshots().values();
    Collection<Manifest> manifests =
        (survivor.isLive()
                ? cleanup.manifests().of(snapshots)
                : cleanup.manifests().ofReadable(snapshots))
            .values();
    List<FileSet> files = new ArrayList<>(Manifests.withMetadata(table, manifests));
    files.addAll(Manifests.needed(table, manifests));
    return files;
  }

  /**
   * What a dropped table has become, if it was registered again: here, or in another catalog that
   * has committed to it after {@code sinceMillis}.
   */
  Optional<String> heirOf(TableMetadata table, long sinceMillis) {
    return tables.stream()
        .filter(each -> Objects.equals(each.table().uuid(), table.uuid()))
        .filter(each -> sharesFolder(each, table))
        .map(Survivor::name)
        .findFirst()
        .or(() -> laterVersion(table, sinceMillis).map(file -> "the table of " + file));
  }

  /** An independent copy has the same UUID too. */
  private boolean sharesFolder(Survivor twin, TableMetadata table) {
    Spellings spellings = cleanup.spellings();
    List<Place> folders =
        Stream.of(table.location(), Locations.dataFolder(table), Locations.metadataFolder(table))
            .map(spellings::place)
            .toList();
    return Stream.concat(
            Stream.ofNullable(twin.table().file()),
            filesOf(twin).stream()
                .flatMap(set -> set.read(cleanup.environment().storage()))
                .map(TableFile::path))
        .map(spellings::place)
        .anyMatch(file -> folders.stream().anyMatch(folder -> folder.holds(file)));
  }

  /** A file whose age is unknown is read too. */
  private Optional<String> laterVersion(TableMetadata table, long sinceMillis) {
    Storage storage = cleanup.environment().storage();
    String folder = Locations.metadataFolder(table);
    return storage.list(folder).stream()
        .filter(file -> VERSION.matcher(file.name()).matches())
        .filter(
            file ->
                file.modifiedMillis() == 0 || file.modifiedMillis() >= sinceMillis - SKEW_MILLIS)
        .map(file -> folder + "/" + file.name())
        .filter(
            file -> {
              TableMetadata version = MetadataJson.read(storage, file);
              return Objects.equals(version.uuid(), table.uuid())
                  && version.lastUpdatedMillis() > Math.max(sinceMillis, table.lastUpdatedMillis());
            })
        .findFirst();
  }
}
