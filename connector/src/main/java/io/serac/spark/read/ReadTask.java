package io.serac.spark.read;

import io.serac.core.metadata.Positions;
import io.serac.core.scan.Split;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.HasPartitionKey;
import org.apache.spark.sql.connector.read.InputPartition;
import org.jspecify.annotations.Nullable;

/** The splits that one task reads. */
sealed interface ReadTask extends InputPartition {
  List<Split> splits();

  /** A narrower filter than the scan's, if a join supplied one at run time. */
  @Nullable RowFilter narrowed();

  /** For the files that the record index covers, by path, the only rows that can pass. */
  Map<String, Positions> indexed();

  record Plain(List<Split> splits, @Nullable RowFilter narrowed, Map<String, Positions> indexed)
      implements ReadTask {}

  /** A task whose rows all have one partition key. */
  record Keyed(
      List<Split> splits,
      @Nullable RowFilter narrowed,
      Map<String, Positions> indexed,
      InternalRow partitionKey)
      implements ReadTask, HasPartitionKey {}
}
