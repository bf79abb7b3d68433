package io.serac.core.toy;

import com.google.common.primitives.Longs;
import io.serac.core.codec.DeletionVectors;
import io.serac.core.commit.DeleteFiles;
import io.serac.core.commit.ReadSet;
import io.serac.core.metadata.ColumnStats;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.ContentFile.Content;
import io.serac.core.metadata.ContentFile.Deletes;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.Positions;
import io.serac.core.scan.PlannedFile;
import io.serac.core.storage.Storage;
import io.serac.core.type.Bytes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Data and delete files as lines of text, with real statistics. */
public record ToyFiles(Storage storage) implements DeleteFiles {
  /** Writes rows of one partition, each with the row id that it keeps, if any. */
  public ContentFile writeRows(String path, Map<ToyRow, @Nullable Long> rows) {
    List<String> lines = new ArrayList<>();
    rows.forEach(
        (row, id) -> lines.add(row.tag() + " " + row.key() + " " + row.value() + " " + id));
    List<Integer> keys = rows.keySet().stream().map(ToyRow::key).toList();
    Partition partition = ToyRow.partitionOf(keys.get(0));
    return writeLines(Content.DATA, path, partition, lines, keyStats(keys), Deletes.NONE);
  }

  public ContentFile writeEqualityDelete(String path, int key) {
    return writeLines(
        Content.EQUALITY_DELETES,
        path,
        ToyRow.partitionOf(key),
        List.of("" + key),
        keyStats(List.of(key)),
        new Deletes(List.of(ToyRow.KEY.id()), null, null, null));
  }

  @Override
  public List<ContentFile> write(List<PositionDeletes> files) {
    return files.stream().map(this::writePositions).toList();
  }

  private ContentFile writePositions(PositionDeletes file) {
    List<String> lines = new ArrayList<>();
    file.rows().forEach(position -> lines.add("" + position));
    ContentFile data = file.dataFile();
    Deletes target = new Deletes(List.of(), data.path(), null, null);
    return writeLines(
        Content.POSITION_DELETES, file.path(), data.partition(), lines, Map.of(), target);
  }

  /** The rows of a file that its deletes leave. */
  public List<FoundRow> liveRows(PlannedFile file) {
    Positions deleted = deletedRows(file);
    return allRows(file).stream().filter(found -> !deleted.contains(found.position())).toList();
  }

  @Override
  public Positions deletedRows(PlannedFile file) {
    Positions rows = new Positions();
    for (PlannedFile.PlannedDelete delete : file.deletes()) {
      if (delete.file().isVector()) {
        rows.addAll(DeletionVectors.read(storage, delete.file()));
      } else if (delete.isByEquality()) {
        List<String> keys = lines(delete.file());
        allRows(file).stream()
            .filter(found -> keys.contains("" + found.row().key()))
            .forEach(found -> rows.add(found.position()));
      } else {
        lines(delete.file()).forEach(line -> rows.add(Long.parseLong(line)));
      }
    }
    return rows;
  }

  /** Looks into files for rows with one of these keys. */
  ReadSet.Probe probeFor(Collection<Integer> keys) {
    return (file, among) ->
        allRows(PlannedFile.of(file)).stream()
            .filter(found -> among == null || among.contains(found.position()))
            .anyMatch(found -> keys.contains(found.row().key()));
  }

  private List<FoundRow> allRows(PlannedFile file) {
    Long firstRowId = file.file().firstRowId();
    List<FoundRow> rows = new ArrayList<>();
    for (String line : lines(file.file())) {
      String[] cells = line.split(" ");
      ToyRow row = new ToyRow(cells[0], Integer.parseInt(cells[1]), Longs.tryParse(cells[2]));
      Long rowId = Longs.tryParse(cells[3]);
      if (rowId == null && firstRowId != null) {
        rowId = firstRowId + rows.size();
      }
      rows.add(new FoundRow(row, rowId, file, rows.size()));
    }
    return rows;
  }

  private List<String> lines(ContentFile file) {
    return Bytes.wrap(storage.read(file.path(), file.sizeInBytes())).toString().lines().toList();
  }

  private ContentFile writeLines(
      Content content,
      String path,
      Partition partition,
      List<String> lines,
      Map<Integer, ColumnStats> stats,
      Deletes deletes) {
    byte[] bytes = Bytes.utf8(String.join("\n", lines)).array();
    storage.write(path, bytes);
    return ContentFile.written(
        content,
        path,
        ContentFile.Format.PARQUET,
        partition,
        lines.size(),
        bytes.length,
        stats,
        List.of(),
        null,
        deletes);
  }

  private static Map<Integer, ColumnStats> keyStats(List<Integer> keys) {
    return Map.of(ToyRow.KEY.id(), Measurements.of(ToyRow.KEY.type(), keys));
  }
}
