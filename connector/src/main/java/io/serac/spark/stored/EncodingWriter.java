package io.serac.spark.stored;

import io.serac.core.metadata.ColumnStats;
import io.serac.core.storage.Storage;
import io.serac.core.storage.StorageErrors;
import io.serac.core.type.Type;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Writes a file through a format's {@link RowEncoder}, and takes its statistics on the way. */
public final class EncodingWriter implements FileWriter {
  private final Storage storage;
  private final String path;
  private final WrittenField columns;
  private final Output output = new Output();
  private final RowEncoder encoder;
  private long rowCount;
  private boolean isFinished;

  public EncodingWriter(
      Storage storage, String path, Type.Struct schema, RowEncoder.Factory format) {
    this.storage = storage;
    this.path = path;
    this.columns = WrittenField.forRows(schema);
    try {
      this.encoder = format.start(columns, output);
    } catch (IOException e) {
      throw StorageErrors.failed("write", path, e);
    }
  }

  @Override
  public void write(InternalRow row) {
    try {
      encoder.add(row);
      rowCount++;
    } catch (IOException e) {
      throw StorageErrors.failed("write", path, e);
    }
  }

  @Override
  public long estimatedLength() {
    return output.length + encoder.pendingBytes();
  }

  @Override
  public long memory() {
    return encoder.memory();
  }

  @Override
  public WrittenFile finish() {
    try {
      encoder.close();
      output.end();
      Map<Integer, ColumnStats> stats = new LinkedHashMap<>();
      columns.addStats(stats, encoder.columnSizes(), rowCount);
      WrittenFile written = new WrittenFile(rowCount, output.length, encoder.splitOffsets(), stats);
      isFinished = true;
      return written;
    } catch (IOException e) {
      throw StorageErrors.failed("write", path, e);
    }
  }

  @Override
  public void close() {
    if (isFinished) {
      return;
    }
    isFinished = true;
    try (encoder) {
      output.end();
    } catch (IOException e) {
      throw StorageErrors.failed("close", path, e);
    } finally {
      if (output.file != null) {
        storage.delete(path);
      }
    }
  }

  /** The file, which no encoder can close. What comes after its end is dropped. */
  private final class Output extends OutputStream {
    private @Nullable OutputStream file;
    private boolean hasEnded;
    private long length;

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int count) throws IOException {
      if (!hasEnded) {
        if (file == null) {
          file = storage.create(path);
        }
        file.write(bytes, offset, count);
        length += count;
      }
    }

    void end() throws IOException {
      boolean isOpen = !hasEnded;
      hasEnded = true;
      if (isOpen && file != null) {
        file.close();
      }
    }
  }
}
