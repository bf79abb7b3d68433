package io.serac.spark.parquet.write;

import com.google.common.base.Verify;
import io.serac.core.storage.Storage;
import io.serac.core.storage.StorageErrors;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.spark.stored.FileWriter;
import io.serac.spark.stored.WrittenFile;
import io.serac.spark.vector.BatchReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Writes one Parquet file from Spark's rows. */
public final class ParquetWriter implements FileWriter {
  private final String path;
  private final Type.Struct schema;
  private final List<Leaf> leaves;
  private final ParquetSettings settings;
  private final FileAssembler file;
  private @Nullable RowGroupBuffer buffer;

  /** Rows have the fields of {@code schema}, in the types that {@code SparkTypes} gives them. */
  public ParquetWriter(Storage storage, String path, Type.Struct schema, ParquetSettings settings) {
    FileSchema fileSchema = new FileSchema(schema);
    this.path = path;
    this.schema = schema;
    this.leaves = fileSchema.leaves();
    this.settings = settings;
    this.file = new FileAssembler(storage, path, fileSchema, settings);
    this.buffer = new RowGroupBuffer(schema, leaves, settings);
  }

  @Override
  public void write(InternalRow row) {
    RowGroupBuffer rows = openBuffer();
    try {
      if (rows.add(row)) {
        rows.drainTo(file);
      }
    } catch (IOException | RuntimeException e) {
      throw failed(e);
    }
  }

  @Override
  public void write(ColumnarBatch batch) {
    RowGroupBuffer rows = openBuffer();
    try {
      rows.add(batch, () -> rows.drainTo(file));
    } catch (IOException | RuntimeException e) {
      throw failed(e);
    }
  }

  /** Ends the row group that is being gathered, if it has any rows. */
  public void endRowGroup() {
    RowGroupBuffer rows = openBuffer();
    try {
      rows.drainTo(file);
    } catch (IOException | RuntimeException e) {
      throw failed(e);
    }
  }

  /**
   * Appends a whole row group of another file. What can be copied as bytes is.
   *
   * @param rest reads the row group's other columns
   */
  public void append(StoredGroup group, Function<Type.Struct, BatchReader> rest) {
    endRowGroup();
    try {
      Map<String, Iterator<Chunk>> copied = new HashMap<>();
      List<Field> others = new ArrayList<>();
      for (Field column : schema.fields()) {
        if (column.type() != Type.Simple.UNKNOWN) {
          group
              .chunksOf(column, settings)
              .ifPresentOrElse(
                  chunks -> copied.put(column.name(), chunks.iterator()), () -> others.add(column));
        }
      }
      Iterator<Chunk> encoded =
          others.isEmpty()
              ? Collections.emptyIterator()
              : encode(new Type.Struct(others), rest, group.rows()).iterator();
      file.append(
          group.rows(),
          leaves.stream()
              .map(leaf -> copied.getOrDefault(leaf.path().get(0), encoded).next())
              .toList());
    } catch (IOException | RuntimeException e) {
      throw failed(e);
    }
  }

  private List<Chunk> encode(
      Type.Struct columns, Function<Type.Struct, BatchReader> source, int rowCount)
      throws IOException {
    try (RowGroupBuffer rows =
            new RowGroupBuffer(columns, new FileSchema(columns).leaves(), settings);
        BatchReader reader = source.apply(columns)) {
      long read = 0;
      while (reader.next()) {
        rows.add(reader.batch(), () -> {});
        read += reader.batch().numRows();
      }
      Verify.verify(read == rowCount, "A row group of %s rows gave %s", rowCount, read);
      return rows.drain();
    }
  }

  /** Some columns may hold a part of a row, so no file can be made of them any more. */
  private RuntimeException failed(Exception cause) {
    releaseBuffer();
    return cause instanceof IOException io
        ? StorageErrors.failed("write", path, io)
        : (RuntimeException) cause;
  }

  @Override
  public long estimatedLength() {
    return file.estimatedLength() + openBuffer().estimatedSize();
  }

  @Override
  public long memory() {
    return openBuffer().memory();
  }

  @Override
  public WrittenFile finish() {
    RowGroupBuffer rows = openBuffer();
    try {
      rows.drainTo(file);
      long length = file.finish();
      return new WrittenFile(file.rowCount(), length, file.rowGroupOffsets(), file.stats());
    } catch (IOException e) {
      throw StorageErrors.failed("write", path, e);
    } finally {
      releaseBuffer();
    }
  }

  @Override
  public void close() {
    releaseBuffer();
    try {
      file.abandon();
    } catch (IOException e) {
      throw StorageErrors.failed("close", path, e);
    }
  }

  private RowGroupBuffer openBuffer() {
    if (buffer == null) {
      throw new IllegalStateException("The writer of " + path + " has finished, failed or closed");
    }
    return buffer;
  }

  private void releaseBuffer() {
    if (buffer != null) {
      buffer.close();
      buffer = null;
    }
  }
}
