package io.serac.spark.orc;

import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.Positions;
import io.serac.core.storage.InputFile;
import io.serac.core.storage.StorageErrors;
import io.serac.spark.stored.BatchBuilder;
import io.serac.spark.stored.Binding;
import io.serac.spark.stored.FieldResolver;
import io.serac.spark.stored.RowSieve;
import io.serac.spark.stored.StoredField;
import io.serac.spark.vector.BatchReader;
import io.serac.spark.vector.ReadCounts;
import io.serac.spark.vector.ReadRequest;
import io.serac.spark.vector.Selection;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Reads an ORC file as column batches, less the rows that are deleted or fail the filter. */
public final class OrcReader implements BatchReader {
  private final InputFile file;
  private final OrcInput input;
  private final Positions deleted;
  private final StripeScan scan;
  private final BatchBuilder builder;
  private final OrcColumn columns;
  private final RowSieve sieve;
  private final OrcColumn sieved;
  private final Selection selection = new Selection();
  private final BitSet excluded = new BitSet();

  /** Reads the footer. Once this has succeeded, closing the reader closes the file. */
  public OrcReader(InputFile file, ReadRequest request) throws IOException {
    this.file = file;
    input = new OrcInput(file);
    deleted = request.deleted();
    OrcFooter footer = new OrcFooter(input);
    StoredField root = footer.root();
    FieldResolver resolver = FieldResolver.of(request).orByPosition(root);
    Binding projection = Binding.of(file.path(), root, request.projection(), resolver);
    Binding filterColumns = Binding.of(file.path(), root, request.filterColumns(), resolver);
    List<Binding> read = Stream.concat(projection.stored(), filterColumns.stored()).toList();
    OrcTimestamps timestamps = OrcTimestamps.of(footer, read);
    OrcFilter filter = new OrcFilter(request.filter(), filterColumns, footer);
    scan = new StripeScan(input, footer, request, read, filter, timestamps);
    sieve = new RowSieve(request.filter(), filterColumns);
    sieved = new OrcColumn(sieve.row(), footer, timestamps);
    builder = new BatchBuilder(projection);
    columns = new OrcColumn(builder.row(), footer, timestamps);
  }

  @Override
  public boolean next() {
    try {
      while (scan.next()) {
        if (copyLiveRows(scan.batch(), scan.firstPosition())) {
          return true;
        }
      }
      return false;
    } catch (IOException | RuntimeException e) {
      throw StorageErrors.corrupt(file.path(), e);
    } catch (OutOfMemoryError e) {
      // As a cause, this would make Spark end the executor.
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "A batch of file %s does not fit in memory: %s. Lower batch-size or add memory.",
          file.path(), e);
    }
  }

  private boolean copyLiveRows(VectorizedRowBatch decoded, long first) {
    excluded.clear();
    if (sieve.hasTests()) {
      selection.reset(0, decoded.size, excluded);
      sieved.copyChildren(decoded.cols, selection.rows(), decoded.size);
      sieve.exclude(decoded.size, excluded);
    }
    deleted.forEachBetween(first, first + decoded.size, row -> excluded.set((int) (row - first)));
    selection.startGroup(first);
    selection.reset(0, decoded.size, excluded);
    int count = selection.size();
    columns.copyChildren(decoded.cols, selection.rows(), count);
    for (int i = 0; builder.needsPositions() && i < count; i++) {
      builder.addPosition(selection.position(i));
    }
    builder.publish(count);
    return count > 0;
  }

  @Override
  public ColumnarBatch batch() {
    return builder.batch();
  }

  @Override
  public ReadCounts counts() {
    return scan.counts(input.bytesRead());
  }

  @Override
  public void close() {
    try (file) {
      input.close();
    }
  }
}
