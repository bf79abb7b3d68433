package io.serac.spark.read;

import io.serac.core.scan.Split;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.HasPartitionKey;
import org.apache.spark.sql.connector.read.InputPartition;
import org.jspecify.annotations.Nullable;

/** The splits that one task reads. */
sealed interface ReadTask extends InputPartition {
  List<Split> splits();

  /** A narrower filter than the scan's, if a join supplied one at run time. */
  @Nullable RowFilter narrowed();

  record Plain(List<Split> splits, @Nullable RowFilter narrowed) implements ReadTask {}

  /** A task whose rows all have one partition key. */
  record Keyed(List<Split> splits, @Nullable RowFilter narrowed, InternalRow partitionKey)
      implements ReadTask, HasPartitionKey {}
}
