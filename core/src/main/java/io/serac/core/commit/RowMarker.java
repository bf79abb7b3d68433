package io.serac.core.commit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.serac.core.codec.DeletionVectors;
import io.serac.core.commit.DeleteFiles.PositionDeletes;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.Positions;
import io.serac.core.scan.Bins;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.PlannedFile.PlannedDelete;
import io.serac.core.storage.Workers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Writes the delete files of a merge-on-read change. Each holds every deleted position of one data
 * file, those of concurrent commits included, and takes the place of that file's earlier ones.
 */
final class RowMarker {
  /**
   * Bounds the bitmaps in memory at once: one costs at most about a bit for each row of its file.
   */
  private static final long ROWS_PER_ROUND = 1L << 29;

  private final Attempt attempt;
  private final Function<String, Positions> positions;

  /** A retry can reuse a delete file as long as what it replaces is the same. */
  private record Replacing(String dataPath, List<ContentFile.Key> earlier) {
    static Replacing of(PlannedFile file) {
      return new Replacing(
          file.path(), file.deletes().stream().map(delete -> delete.file().key()).toList());
    }
  }

  RowMarker(Attempt attempt, Function<String, Positions> positions) {
    this.attempt = attempt;
    this.positions = positions;
  }

  FileEdit mark(Collection<PlannedFile> targets) {
    Staging staging = attempt.staging();
    Map<Replacing, ContentFile> written = staging.once(RowMarker.class, HashMap::new);
    List<PlannedFile> files = targets.stream().map(RowMarker::withoutEqualityDeletes).toList();
    List<PlannedFile> missing =
        files.stream().filter(file -> !written.containsKey(Replacing.of(file))).toList();
    for (List<PlannedFile> round :
        Bins.pack(missing, file -> file.file().recordCount(), ROWS_PER_ROUND, 1)) {
      Map<String, ContentFile> byDataPath =
          Maps.uniqueIndex(
              write(round), delete -> requireNonNull(delete.deletes().referencedDataFile()));
      round.forEach(file -> written.put(Replacing.of(file), byDataPath.get(file.path())));
    }
    FileEdit edit = new FileEdit();
    for (PlannedFile file : files) {
      ContentFile delete = requireNonNull(written.get(Replacing.of(file)));
      staging.use(delete.path());
      edit.addedDeletes().add(delete);
      edit.removeExclusiveDeletes(file);
    }
    return edit;
  }

  private List<ContentFile> write(List<PlannedFile> files) {
    Staging staging = attempt.staging();
    Environment environment = staging.environment();
    DeleteFiles deleteFiles = attempt.change().deleteFiles();
    List<Positions> united =
        Workers.map(
            environment.executor(),
            files,
            file -> {
              Positions rows = deleteFiles.deletedRows(file);
              rows.addAll(positions.apply(file.path()));
              return rows;
            });
    Map<ContentFile, Positions> byFile = new LinkedHashMap<>();
    for (int i = 0; i < files.size(); i++) {
      byFile.put(files.get(i).file(), united.get(i));
    }
    String folder = Locations.dataFolder(attempt.base());
    if (attempt.base().formatVersion() >= 3) {
      return DeletionVectors.write(
          environment.storage(), staging.newPath(folder, "", "-deletes.puffin"), byFile);
    }
    List<PositionDeletes> planned = new ArrayList<>();
    byFile.forEach(
        (file, rows) ->
            planned.add(
                new PositionDeletes(staging.newPath(folder, "", "-deletes.parquet"), file, rows)));
    return deleteFiles.write(planned);
  }

  private static PlannedFile withoutEqualityDeletes(PlannedFile file) {
    return file.withDeletes(
        file.deletes().stream().filter(Predicate.not(PlannedDelete::isByEquality)).toList());
  }
}
