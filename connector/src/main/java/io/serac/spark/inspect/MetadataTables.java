package io.serac.spark.inspect;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.serac.core.codec.ManifestLists;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.Pin;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Workers;
import io.serac.spark.storage.SparkStorage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.catalog.Table;

/**
 * Finds the metadata tables of a table, such as {@code db.orders.files}. Their columns are
 * Iceberg's.
 */
public final class MetadataTables {
  private static final int SNAPSHOTS_AT_ONCE = 64;
  private static final Map<String, Kind> KINDS =
      Maps.uniqueIndex(List.of(Kind.values()), kind -> kind.name().toLowerCase(Locale.ROOT));

  private enum Kind {
    HISTORY,
    SNAPSHOTS,
    REFS,
    METADATA_LOG_ENTRIES,
    MANIFESTS,
    ALL_MANIFESTS,
    ENTRIES,
    ALL_ENTRIES,
    FILES,
    ALL_FILES,
    DATA_FILES,
    ALL_DATA_FILES,
    DELETE_FILES,
    ALL_DELETE_FILES,
    PARTITIONS,
    POSITION_DELETES
  }

  private final Kind kind;
  private final String name;
  private final TableMetadata table;
  private final SparkStorage storage;
  private final Layout layout;
  private final List<Snapshot> snapshots;

  private MetadataTables(
      Kind kind, String tableName, TableMetadata table, Pin pin, SparkStorage storage) {
    this.kind = kind;
    this.name = tableName + "." + kind.name().toLowerCase(Locale.ROOT);
    this.table = table;
    this.storage = storage;
    this.layout = Layout.of(table);
    boolean coversAll = kind.name().startsWith("ALL_");
    if (coversAll && pin.branch() == null) {
      throw ErrorCode.UNSUPPORTED_FEATURE.error(
          "%s covers every snapshot, so it cannot be read as of one. Query the table without 'all_' in its name.",
          name);
    }
    this.snapshots =
        coversAll
            ? List.copyOf(table.snapshots().values())
            : Stream.ofNullable(pin.snapshot()).toList();
  }

  public static boolean isKind(String name) {
    return KINDS.containsKey(name.toLowerCase(Locale.ROOT));
  }

  /**
   * The metadata table of the given kind, in any letter case, if there is such a kind.
   *
   * @param pin the snapshot whose manifests and files it lists
   */
  public static Optional<Table> find(
      String kind, String tableName, TableMetadata metadata, Pin pin, SparkStorage storage) {
    return Optional.ofNullable(KINDS.get(kind.toLowerCase(Locale.ROOT)))
        .map(known -> new MetadataTables(known, tableName, metadata, pin, storage).build());
  }

  private MetadataTable build() {
    HistoryTables history = new HistoryTables(name, table);
    return switch (kind) {
      case HISTORY -> history.history();
      case SNAPSHOTS -> history.snapshots();
      case REFS -> history.refs();
      case METADATA_LOG_ENTRIES -> history.metadataLog();
      case MANIFESTS, ALL_MANIFESTS ->
          MetadataTable.inTasks(
              name,
              new ManifestsView(storage, layout, kind == Kind.ALL_MANIFESTS),
              () -> snapshots);
      case ENTRIES, ALL_ENTRIES ->
          MetadataTable.inTasks(
              name, new EntriesView(storage, layout, false), () -> manifests(manifest -> true));
      case FILES, ALL_FILES -> files(manifest -> true);
      case DATA_FILES, ALL_DATA_FILES -> files(manifest -> !manifest.holdsDeletes());
      case DELETE_FILES, ALL_DELETE_FILES -> files(Manifest::holdsDeletes);
      case PARTITIONS ->
          MetadataTable.onDriver(
              name,
              PartitionTotals.columns(layout),
              () ->
                  PartitionTotals.of(
                      table, layout, storage, manifests(Manifest::mayHaveLiveFiles)));
      case POSITION_DELETES -> {
        PositionDeletesView view =
            new PositionDeletesView(
                storage, layout, table.schema().struct(), table.formatVersion() >= 3);
        yield MetadataTable.inTasks(
            name, view, () -> view.filesIn(manifests(Manifest::holdsDeletes)));
      }
    };
  }

  private MetadataTable files(Predicate<Manifest> wanted) {
    return MetadataTable.inTasks(
        name,
        new EntriesView(storage, layout, true),
        () -> manifests(wanted.and(Manifest::mayHaveLiveFiles)));
  }

  /** Each manifest once. Snapshots share most of theirs, so only a few lists are held at a time. */
  private List<Manifest> manifests(Predicate<Manifest> wanted) {
    Map<String, Manifest> byPath = new LinkedHashMap<>();
    for (List<Snapshot> some : Lists.partition(snapshots, SNAPSHOTS_AT_ONCE)) {
      Workers.map(Workers.shared(), some, snapshot -> ManifestLists.read(storage, snapshot))
          .stream()
          .flatMap(List::stream)
          .filter(wanted)
          .forEach(manifest -> byPath.putIfAbsent(manifest.path(), manifest));
    }
    return List.copyOf(byPath.values());
  }
}
