package io.serac.spark.inspect;

import static io.serac.core.type.Type.Simple.INT;
import static io.serac.core.type.Type.Simple.LONG;
import static io.serac.core.type.Type.Simple.STRING;
import static io.serac.spark.inspect.ViewColumn.optional;
import static io.serac.spark.inspect.ViewColumn.required;
import static io.serac.spark.stored.PositionDeleteRows.COLUMNS;

import com.google.common.collect.Streams;
import io.serac.core.codec.DeletionVectors;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Split;
import io.serac.core.storage.StorageErrors;
import io.serac.core.storage.Workers;
import io.serac.core.type.NameMapping;
import io.serac.core.type.Type;
import io.serac.spark.read.FileSource;
import io.serac.spark.read.SplitRows;
import io.serac.spark.storage.SparkStorage;
import io.serac.spark.stored.PositionDeleteRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The {@code position_deletes} table: a row for each position in each live delete file or vector.
 *
 * @param rowType the table's columns, which old writers could store beside a position
 */
record PositionDeletesView(
    SparkStorage storage, Layout layout, Type.Struct rowType, boolean mayHaveVectors)
    implements TaskScan.View<ContentFile, PositionDeletesView.Deleted> {
  private static final String ROW = "row";
  private static final int BATCH_SIZE = 4096;

  record Deleted(ContentFile by, UTF8String path, long position, @Nullable InternalRow row) {}

  @Override
  public List<ViewColumn<Deleted>> columns() {
    List<ViewColumn<Deleted>> columns = new ArrayList<>();
    columns.add(ViewColumn.raw("file_path", STRING, Deleted::path).notNull());
    columns.add(required("pos", LONG, Deleted::position));
    columns.add(ViewColumn.raw(ROW, rowType, Deleted::row));
    columns.addAll(layout.partitionColumn(deleted -> deleted.by().partition()));
    columns.add(required("spec_id", INT, deleted -> deleted.by().partition().specId()));
    columns.add(required("delete_file_path", STRING, deleted -> deleted.by().path()));
    if (mayHaveVectors) {
      columns.add(
          optional("content_offset", LONG, deleted -> deleted.by().deletes().vectorOffset()));
      columns.add(
          optional(
              "content_size_in_bytes", LONG, deleted -> deleted.by().deletes().vectorLength()));
    }
    return columns;
  }

  /** The files to read for some delete manifests. */
  List<ContentFile> filesIn(List<Manifest> manifests) {
    return Workers.map(
            Workers.shared(), manifests, manifest -> layout.entries(storage, manifest, id -> false))
        .stream()
        .flatMap(List::stream)
        .filter(
            entry ->
                entry.isLive() && entry.file().content() == ContentFile.Content.POSITION_DELETES)
        .map(ManifestEntry::file)
        .toList();
  }

  @Override
  public long sizeInBytes(ContentFile file) {
    return file.contentSize();
  }

  @Override
  public Stream<Deleted> read(ContentFile file, List<ViewColumn<Deleted>> selected) {
    return file.isVector()
        ? readVector(file)
        : readFile(file, selected.stream().anyMatch(column -> column.field().name().equals(ROW)));
  }

  private Stream<Deleted> readVector(ContentFile vector) {
    String dataFile = vector.deletes().referencedDataFile();
    if (dataFile == null) {
      throw StorageErrors.corrupt(
          vector.path(), "its manifest does not say which file the vector belongs to");
    }
    UTF8String path = UTF8String.fromString(dataFile);
    LongStream.Builder positions = LongStream.builder();
    DeletionVectors.read(storage, vector).forEach(positions);
    return positions.build().mapToObj(position -> new Deleted(vector, path, position, null));
  }

  private Stream<Deleted> readFile(ContentFile file, boolean withRows) {
    Type.Struct columns =
        withRows ? COLUMNS.plus(PositionDeleteRows.repeatedRow(rowType)) : COLUMNS;
    FileSource source = new FileSource(storage, Map.of(), NameMapping.EMPTY, BATCH_SIZE);
    SplitRows rows = new SplitRows(source, List.of(Split.whole(PlannedFile.of(file))), columns);
    return Streams.stream(rows)
        .map(
            row ->
                new Deleted(
                    file,
                    row.getUTF8String(0),
                    row.getLong(1),
                    withRows && !row.isNullAt(2)
                        ? row.getStruct(2, rowType.fields().size())
                        : null))
        .onClose(rows::close);
  }
}
