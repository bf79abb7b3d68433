package io.serac.spark.write;

import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Positions;
import io.serac.core.metadata.SortOrder;
import io.serac.core.option.Option;
import io.serac.core.option.Parser;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Split;
import io.serac.core.storage.InputFile;
import io.serac.core.type.ReservedFields;
import io.serac.core.type.Type;
import io.serac.spark.parquet.write.ParquetSettings;
import io.serac.spark.parquet.write.ParquetWriter;
import io.serac.spark.parquet.write.StoredGroup;
import io.serac.spark.read.DeletedRows;
import io.serac.spark.read.FileSource;
import io.serac.spark.read.RowFilter;
import io.serac.spark.read.SplitReader;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.source.Setting;
import java.io.Serializable;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Copies the live rows of data files, in order, into new files. It runs in a task.
 *
 * @param copiesBytes whether a large Parquet row group that loses no row is taken as it is
 * @param cutsGroups whether the long start of a row group, before the first row that it loses,
 *     becomes a row group of its own
 */
public record FileCopier(FileSource source, FileSink sink, boolean copiesBytes, boolean cutsGroups)
    implements Serializable {
  public static final Option<Boolean> COPY_BYTES =
      new Option<>(
          "spark.serac.copyRowGroups.enabled",
          "true",
          Parser.BOOLEAN,
          "Lets copy-on-write and compaction copy untouched Parquet row groups without decoding them.");

  /** A row group below this share of the table's size is encoded anew, to join its neighbours. */
  private static final int SMALL_GROUP_DIVISOR = 4;

  /** A file, and the rows to leave out beside those that its deletes name. */
  public record Input(PlannedFile file, Positions skipped) {}

  /** Copies every column, and from format 3 on each row's lineage. */
  public static FileCopier of(LoadedTable table, CaseInsensitiveStringMap options) {
    FileSink sink =
        table.metadata().formatVersion() >= 3
            ? FileSink.of(table, options, ReservedFields.ROW_ID, ReservedFields.LAST_UPDATED)
            : FileSink.of(table, options);
    FileSource.checkReadable(sink.columns());
    return new FileCopier(
        FileSource.of(table, options), sink, Setting.fromSession(COPY_BYTES), false);
  }

  /** A copier that gives every row the table's present encoding. */
  public FileCopier encodingAll() {
    return new FileCopier(source, sink, false, false);
  }

  /** A copier for rows that may well change again, as the newest rows of a table do. */
  public FileCopier cuttingGroups() {
    return new FileCopier(source, sink, copiesBytes, true);
  }

  public List<ContentFile> copy(List<Input> inputs) {
    Integer sortOrderId =
        inputs.size() == 1
            ? inputs.get(0).file().file().sortOrderId()
            : Integer.valueOf(SortOrder.UNSORTED.id());
    // Files of an older spec can spread over many of today's partitions.
    return new TaskFiles(sink, sortOrderId, false)
        .writeAll(files -> inputs.forEach(input -> copy(input, files)));
  }

  private void copy(Input input, TaskFiles files) {
    ContentFile stored = input.file().file();
    Positions skipped = DeletedRows.of(source, Split.whole(input.file()));
    skipped.addAll(input.skipped());
    PlannedFile file = input.file().withDeletes(List.of());
    long largeGroup =
        sink.settings() instanceof ParquetSettings parquet
            ? parquet.rowGroupBytes() / SMALL_GROUP_DIVISOR
            : Long.MAX_VALUE;
    if (!copiesBytes
        || stored.format() != ContentFile.Format.PARQUET
        || stored.sizeInBytes() < largeGroup
        || !keepsPartition(stored)) {
      copyRows(Split.whole(file), skipped, files);
      return;
    }
    try (InputFile bytes = source.storage().open(stored.path(), stored.sizeInBytes())) {
      for (StoredGroup group : StoredGroup.in(bytes)) {
        Split split = new Split(file, group.firstByte(), 1);
        boolean untouched =
            skipped.countBelow(group.firstPosition() + group.rows())
                == skipped.countBelow(group.firstPosition());
        if (untouched && group.sizeInBytes() >= largeGroup) {
          files.write(
              stored.partition(),
              writer ->
                  ((ParquetWriter) writer)
                      .append(group, columns -> read(split, columns, new Positions())));
        } else if (cutsGroups && !untouched) {
          copyInTwo(group, split, skipped, files);
        } else {
          copyRows(split, skipped, files);
        }
      }
    }
  }

  /** Ends the row group a page before the first change, so the next rewrite can copy its start. */
  private void copyInTwo(StoredGroup group, Split split, Positions skipped, TaskFiles files) {
    ParquetSettings parquet = (ParquetSettings) sink.settings();
    long start = group.firstPosition();
    long end = start + group.rows();
    LongSummaryStatistics changed = new LongSummaryStatistics();
    skipped.forEachBetween(start, end, changed);
    long cut = changed.getMin() - parquet.pageRows();
    Positions left = skipped;
    if ((double) (cut - start) / group.rows() * group.sizeInBytes()
        >= parquet.rowGroupBytes() / 2.0) {
      copyRows(split, new Positions().complement(cut, end), files);
      files.write(
          split.file().file().partition(), writer -> ((ParquetWriter) writer).endRowGroup());
      left = new Positions().complement(start, cut);
      left.addAll(skipped);
    }
    copyRows(split, left, files);
  }

  private void copyRows(Split split, Positions skipped, TaskFiles files) {
    ContentFile stored = split.file().file();
    try (SplitReader reader = read(split, sink.columns(), skipped)) {
      while (reader.next()) {
        if (keepsPartition(stored)) {
          files.write(stored.partition(), writer -> writer.write(reader.batch()));
        } else {
          reader.batch().rowIterator().forEachRemaining(files::write);
        }
      }
    }
  }

  private boolean keepsPartition(ContentFile file) {
    return file.partition().specId() == sink.spec().id();
  }

  private SplitReader read(Split split, Type.Struct columns, Positions skipped) {
    return new SplitReader(source, split, columns, RowFilter.NONE, skipped);
  }
}
