package io.serac.spark.write;

import static io.serac.spark.stored.PositionDeleteRows.COLUMNS;

import io.serac.core.commit.DeleteFiles;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Positions;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Split;
import io.serac.core.storage.Workers;
import io.serac.core.type.Schema;
import io.serac.spark.compat.Jobs;
import io.serac.spark.format.FileFormats;
import io.serac.spark.read.DeletedRows;
import io.serac.spark.read.FileSource;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.source.Setting;
import io.serac.spark.storage.SparkStorage;
import io.serac.spark.stored.FileSettings;
import io.serac.spark.stored.FileWriter;
import io.serac.spark.stored.PositionDeleteRows;
import io.serac.spark.stored.WrittenFile;
import java.util.List;
import java.util.Set;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.unsafe.types.UTF8String;

/** Reads deletes for the conflict rules, and writes format 2's position delete files. */
public record TableDeleteFiles(
    LoadedTable table, CaseInsensitiveStringMap options, FileSource source) implements DeleteFiles {
  /** Up to this many positions, writing on the driver is quicker than starting a job. */
  private static final long MAX_POSITIONS_ON_DRIVER = 2_000_000;

  public TableDeleteFiles(LoadedTable table, CaseInsensitiveStringMap options) {
    this(table, options, FileSource.of(table, options));
  }

  @Override
  public Positions deletedRows(PlannedFile file) {
    return DeletedRows.of(source, Split.whole(file));
  }

  @Override
  public ContentFile.Format format() {
    return WriteOptions.DELETE_FORMAT
        .find(table, options)
        .orElseGet(() -> WriteOptions.FORMAT.from(table, options));
  }

  @Override
  public List<ContentFile> write(List<PositionDeletes> files) {
    SparkStorage storage = table.storage();
    FileSettings settings =
        FileFormats.settings(
            format(),
            new Schema(0, COLUMNS, Set.of()),
            WriteOptions.fileProperties(table, options, format()));
    long maxOnDriver =
        Math.min(MAX_POSITIONS_ON_DRIVER, Setting.fromSession(WriteOptions.MAX_DRIVER_POSITIONS));
    return files.stream().mapToLong(file -> file.rows().size()).sum() <= maxOnDriver
        ? Workers.map(Workers.shared(), files, file -> write(storage, settings, file))
        : Jobs.map(files, file -> write(storage, settings, ofThisAttempt(file)));
  }

  /** Spark may run a task again, or twice at once. */
  private static PositionDeletes ofThisAttempt(PositionDeletes file) {
    int name = file.path().lastIndexOf('/') + 1;
    String path =
        new StringBuilder(file.path())
            .insert(name, TaskContext.get().taskAttemptId() + "-")
            .toString();
    return new PositionDeletes(path, file.dataFile(), file.rows());
  }

  private static ContentFile write(
      SparkStorage storage, FileSettings settings, PositionDeletes deletes) {
    ContentFile data = deletes.dataFile();
    try (FileWriter writer = settings.newWriter(storage, deletes.path(), COLUMNS)) {
      PositionDeleteRows.write(writer, UTF8String.fromString(data.path()), deletes.rows());
      WrittenFile written = writer.finish();
      return ContentFile.written(
          ContentFile.Content.POSITION_DELETES,
          deletes.path(),
          settings.format(),
          data.partition(),
          written.rowCount(),
          written.length(),
          written.stats(),
          written.splitOffsets(),
          null,
          new ContentFile.Deletes(List.of(), data.path(), null, null));
    }
  }
}
