package io.serac.spark.parquet.read;

import com.google.common.collect.Maps;
import io.serac.core.error.ErrorCode;
import io.serac.core.storage.InputFile;
import io.serac.core.storage.StorageErrors;
import io.serac.spark.parquet.read.assemble.Assembler;
import io.serac.spark.parquet.read.assemble.Assemblers;
import io.serac.spark.parquet.read.assemble.Binder;
import io.serac.spark.parquet.read.column.LeafReader;
import io.serac.spark.parquet.read.column.LeafReaders;
import io.serac.spark.parquet.read.file.Decompressor;
import io.serac.spark.parquet.read.file.FileBytes;
import io.serac.spark.parquet.read.file.Footer;
import io.serac.spark.parquet.read.filter.FileFilter;
import io.serac.spark.vector.BatchReader;
import io.serac.spark.vector.ReadCounts;
import io.serac.spark.vector.ReadRequest;
import io.serac.spark.vector.Selection;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Serac's vectorized Parquet reader. {@code docs/parquet-reader.md} says how it works. */
public final class ParquetReader implements BatchReader {
  private final InputFile file;
  private final ReadRequest request;
  private final FileBytes bytes;
  private final Footer footer;
  private final Decompressor decompressor;
  private final LeafReaders leaves;
  private final Selection selection = new Selection();
  private final List<Assembler> columns;
  private final List<LeafReader> projected;
  private final FileFilter filter;
  private final Iterator<Footer.Group> groups;
  private final ColumnarBatch batch;
  private @Nullable GroupScan scan;
  private int windowSize;
  private ReadCounts finished = ReadCounts.NONE;

  /** Reads the footer. */
  public ParquetReader(InputFile file, ReadRequest request) {
    this.file = file;
    this.request = request;
    bytes = new FileBytes(file);
    footer = new Footer(bytes);
    groups = footer.groupsIn(request.start(), request.length()).iterator();
    decompressor = new Decompressor(file.path());
    leaves = new LeafReaders(bytes, decompressor);
    Binder binder = new Binder(file.path(), footer.root(), request);
    Assemblers assemblers = new Assemblers(leaves, selection);
    columns = binder.bind(request.projection()).stream().map(assemblers::of).toList();
    projected = assemblers.leaves();
    filter = new FileFilter(request.filter(), binder.bind(request.filterColumns()), footer, leaves);
    batch = new ColumnarBatch(columns.stream().map(Assembler::vector).toArray(ColumnVector[]::new));
  }

  @Override
  public boolean next() {
    try {
      while (scan == null || !scan.readNext(selection, windowSize)) {
        if (!nextGroup()) {
          return false;
        }
      }
      for (Assembler column : columns) {
        column.assemble(selection.size());
      }
      batch.setNumRows(selection.size());
      return true;
    } catch (RuntimeException e) {
      throw StorageErrors.corrupt(file.path(), e);
    } catch (StackOverflowError e) {
      // Spark's builder of variants recurses with no limit.
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "A variant in file %s is nested too deeply. Leave its column out.", file.path());
    }
  }

  private boolean nextGroup() {
    if (scan != null) {
      finished = finished.plus(scan.counts(true));
      scan = null;
    }
    if (!groups.hasNext()) {
      return false;
    }
    Footer.Group group = groups.next();
    GroupScan next =
        new GroupScan(
            bytes, group, Maps.toMap(leaves.all(), leaf -> footer.chunk(group, leaf.leaf())));
    next.start(filter, request.deleted(), projected);
    windowSize = next.windowSize(request.batchSize());
    scan = next;
    return true;
  }

  @Override
  public ColumnarBatch batch() {
    return batch;
  }

  @Override
  public ReadCounts counts() {
    return scan == null ? finished : finished.plus(scan.counts(false));
  }

  @Override
  public void close() {
    try (file) {
      decompressor.close();
    }
  }
}
