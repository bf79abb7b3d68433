package io.serac.it.foreign;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.io.FileWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * One commit of data and delete files through Iceberg's Java API, as Flink makes at a checkpoint. A
 * row is a list of values, in which a struct is another list.
 */
public final class ForeignCommit {
  private final Table table;
  private final RowDelta delta;
  private final OutputFileFactory files;
  private PartitionSpec spec;
  private @Nullable Record partition;
  private DataFile lastInserted;

  public ForeignCommit(Table table) {
    this.table = table;
    this.delta = table.newRowDelta();
    this.files = OutputFileFactory.builderFor(table, 0, 0).build();
    this.spec = table.spec();
  }

  public static List<Object> row(Object... values) {
    return Arrays.asList(values);
  }

  /** Puts the files that follow into a partition of the given spec. */
  ForeignCommit in(int specId, Object... values) {
    spec = table.specs().get(specId);
    partition = spec.isUnpartitioned() ? null : record(spec.partitionType(), row(values));
    return this;
  }

  public ForeignCommit insert(List<?>... rows) throws IOException {
    var writer =
        new GenericFileWriterFactory.Builder(table)
            .build()
            .newDataWriter(files.newOutputFile(), spec, partition);
    lastInserted = write(writer, records(table.schema(), rows)).dataFiles().get(0);
    delta.addRows(lastInserted);
    return this;
  }

  /** Deletes the older rows that have one of these keys. */
  public ForeignCommit deleteKeys(List<String> key, List<?>... rows) throws IOException {
    return deleteEqual(key, table.schema().select(key), rows);
  }

  /** The same, with whole rows in the file, as from a stream of changes that is not an upsert. */
  ForeignCommit deleteRows(List<String> key, List<?>... rows) throws IOException {
    return deleteEqual(key, table.schema(), rows);
  }

  /** Deletes a row that this commit inserted, which an equality delete would not reach. */
  ForeignCommit deleteInserted(long position) throws IOException {
    if (TableUtil.formatVersion(table) >= 3) {
      var vectors = OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PUFFIN).build();
      var writer = new BaseDVFileWriter(vectors, path -> null);
      try (writer) {
        writer.delete(lastInserted.location(), position, spec, partition);
      }
      writer.result().deleteFiles().forEach(delta::addDeletes);
    } else {
      var writer =
          new GenericFileWriterFactory.Builder(table)
              .build()
              .newPositionDeleteWriter(files.newOutputFile(), spec, partition);
      PositionDelete<Record> delete =
          PositionDelete.<Record>create().set(lastInserted.location(), position);
      write(writer, List.of(delete)).deleteFiles().forEach(delta::addDeletes);
    }
    return this;
  }

  public void commit() {
    delta.commit();
  }

  private ForeignCommit deleteEqual(List<String> key, Schema stored, List<?>[] rows)
      throws IOException {
    var writer =
        new GenericFileWriterFactory.Builder(table)
            .equalityFieldIds(
                key.stream().mapToInt(name -> stored.findField(name).fieldId()).toArray())
            .equalityDeleteRowSchema(stored)
            .build()
            .newEqualityDeleteWriter(files.newOutputFile(), spec, partition);
    write(writer, records(stored, rows)).deleteFiles().forEach(delta::addDeletes);
    return this;
  }

  private static <T, R> R write(FileWriter<T, R> writer, List<T> rows) throws IOException {
    try (writer) {
      writer.write(rows);
    }
    return writer.result();
  }

  private static List<Record> records(Schema schema, List<?>[] rows) {
    return Stream.of(rows).map(row -> record(schema.asStruct(), row)).toList();
  }

  private static Record record(Types.StructType type, List<?> values) {
    Record record = GenericRecord.create(type);
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      record.set(
          i,
          value instanceof List<?> inner
              ? record(type.fields().get(i).type().asStructType(), inner)
              : value);
    }
    return record;
  }
}
