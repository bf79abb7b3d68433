package io.serac.core.commit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.serac.core.codec.DeletionVectors;
import io.serac.core.commit.DeleteFiles.PositionDeletes;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.DataPaths;
import io.serac.core.metadata.Positions;
import io.serac.core.scan.Bins;
import io.serac.core.scan.PlannedFile;
import io.serac.core.storage.Workers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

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

  /**
   * A retry can reuse a delete file as long as what it replaces and adds is the same. From one
   * attempt to the next, a compaction's added rows can only grow, so their count tells.
   */
  private record Replacing(
      String dataPath, Set<ContentFile.Key> earlier, long addedRows, int formatVersion) {}

  RowMarker(Attempt attempt, Function<String, Positions> positions) {
    this.attempt = attempt;
    this.positions = positions;
  }

  FileEdit mark(Collection<PlannedFile> targets) {
    Staging staging = attempt.staging();
    Map<Replacing, Optional<ContentFile>> written = staging.once(RowMarker.class, HashMap::new);
    List<PlannedFile> files = targets.stream().map(PlannedFile::withoutEqualityDeletes).toList();
    Map<String, Replacing> recipes = new HashMap<>();
    for (PlannedFile file : files) {
      if (recipes.put(file.path(), replacing(file)) != null) {
        throw attempt.listedTwice(file.path());
      }
    }
    List<PlannedFile> missing =
        files.stream().filter(file -> !written.containsKey(recipes.get(file.path()))).toList();
    for (List<PlannedFile> round :
        Bins.pack(missing, file -> file.file().recordCount(), ROWS_PER_ROUND, 1)) {
      Map<String, ContentFile> byDataPath =
          Maps.uniqueIndex(
              write(round), delete -> requireNonNull(delete.deletes().referencedDataFile()));
      round.forEach(
          file ->
              written.put(
                  recipes.get(file.path()), Optional.ofNullable(byDataPath.get(file.path()))));
    }
    FileEdit edit = new FileEdit();
    for (PlannedFile file : files) {
      requireNonNull(written.get(recipes.get(file.path()))).ifPresent(edit.addedDeletes()::add);
      edit.removeExclusiveDeletes(file);
    }
    edit.addedDeletes().forEach(delete -> staging.use(delete.path()));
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
    // A delete file that several data files share may name no row of this one.
    byFile.values().removeIf(Positions::isEmpty);
    if (byFile.isEmpty()) {
      return List.of();
    }
    DataPaths paths = DataPaths.of(attempt.base());
    if (attempt.base().formatVersion() >= 3) {
      return DeletionVectors.write(
          environment.storage(), staging.newPath(paths, "-deletes.puffin"), byFile);
    }
    List<PositionDeletes> planned = new ArrayList<>();
    byFile.forEach(
        (file, rows) ->
            planned.add(
                new PositionDeletes(
                    staging.newPath(paths, "-deletes" + deleteFiles.format().extension()),
                    file,
                    rows)));
    List<ContentFile> written = deleteFiles.write(planned);
    written.forEach(file -> staging.track(file.path()));
    return written;
  }

  private Replacing replacing(PlannedFile file) {
    return new Replacing(
        file.path(),
        file.deleteKeys(),
        positions.apply(file.path()).size(),
        attempt.base().formatVersion());
  }
}
