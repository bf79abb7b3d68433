package io.serac.spark.stored;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;

/** Turns rows into the bytes of a file. Closing it ends the file, and may be repeated. */
public interface RowEncoder extends Closeable {
  /** Starts a file of these columns on a stream. */
  interface Factory {
    RowEncoder start(WrittenField columns, OutputStream out) throws IOException;
  }

  void add(InternalRow row) throws IOException;

  /** About how many bytes the rows will take that have not reached the stream yet. */
  long pendingBytes();

  /** About the bytes of heap that the encoder holds. */
  long memory();

  /** Once it is closed: where a reader can begin, if that is known. */
  default List<Long> splitOffsets() throws IOException {
    return List.of();
  }

  /** Once it is closed: the bytes of each field, by its id, if that is known. */
  default Map<Integer, Long> columnSizes() throws IOException {
    return Map.of();
  }
}
