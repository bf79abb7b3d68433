package io.serac.core.maintenance;

import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.PartitionStatisticsFile;
import io.serac.core.metadata.RowMoves;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.StatisticsFile;
import io.serac.core.metadata.TableMetadata;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A file that a cleanup looks at. */
public record TableFile(String path, Kind kind) implements Serializable {
  public enum Kind {
    DATA,
    POSITION_DELETES,
    EQUALITY_DELETES,
    MANIFEST,
    MANIFEST_LIST,
    STATISTICS,
    OTHER
  }

  public static TableFile of(ContentFile file) {
    return new TableFile(
        file.path(),
        switch (file.content()) {
          case DATA -> Kind.DATA;
          case POSITION_DELETES -> Kind.POSITION_DELETES;
          case EQUALITY_DELETES -> Kind.EQUALITY_DELETES;
        });
  }

  static TableFile of(Manifest manifest) {
    return new TableFile(manifest.path(), Kind.MANIFEST);
  }

  /**
   * The files that the metadata file names for its snapshots: all but manifests and their files.
   */
  static List<TableFile> namedBy(TableMetadata table) {
    List<TableFile> files = new ArrayList<>();
    for (Snapshot snapshot : table.snapshots().values()) {
      Optional.ofNullable(snapshot.manifestList())
          .ifPresent(list -> files.add(new TableFile(list, Kind.MANIFEST_LIST)));
      // Users can write to a summary, so it must not be able to name a file of another kind.
      Optional.ofNullable(snapshot.summary().get(RowMoves.SUMMARY_KEY))
          .filter(moves -> moves.endsWith(".serac"))
          .ifPresent(moves -> files.add(new TableFile(moves, Kind.OTHER)));
    }
    Stream.concat(
            table.statistics().values().stream().map(StatisticsFile::path),
            table.partitionStatistics().values().stream().map(PartitionStatisticsFile::path))
        .forEach(path -> files.add(new TableFile(path, Kind.STATISTICS)));
    return files;
  }

  /** The table's metadata files: those in its log, oldest first, then the current one. */
  static List<String> versionsOf(TableMetadata table) {
    return Stream.concat(table.earlierFiles().stream(), Stream.ofNullable(table.file())).toList();
  }
}
