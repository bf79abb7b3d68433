package io.serac.spark.read;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterators;
import io.serac.core.metadata.Positions;
import io.serac.core.scan.Split;
import io.serac.core.type.Type;
import io.serac.spark.vector.BatchReader;
import java.util.Iterator;
import org.apache.spark.sql.connector.read.InputPartition;

/** Reads a scan's tasks, on executors, as column batches. */
record TaskReaders(FileSource source, Type.Struct projection, RowFilter filter)
    implements ChainedReader.Factory {
  @Override
  public Iterator<BatchReader> open(InputPartition partition) {
    ReadTask task = (ReadTask) partition;
    RowFilter applied = requireNonNullElse(task.narrowed(), filter);
    return Iterators.transform(
        task.splits().iterator(),
        split -> new SplitReader(source, split, projection, applied, skipped(task, split)));
  }

  private static Positions skipped(ReadTask task, Split split) {
    Positions only = task.indexed().get(split.file().path());
    return only == null ? new Positions() : only.complement(0, split.file().file().recordCount());
  }
}
