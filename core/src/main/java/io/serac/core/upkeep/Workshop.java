package io.serac.core.upkeep;

import io.serac.core.commit.Operation;
import io.serac.core.compaction.RowOrder;
import io.serac.core.maintenance.Cleanup;
import io.serac.core.maintenance.Cluster;
import io.serac.core.metadata.PartitionStatisticsFile;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.StatisticsFile;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.scan.PlannedFile;
import java.util.List;

/** What maintenance needs of an engine, for one table. */
public interface Workshop {
  /** Unless this throws {@code COMMIT_STATE_UNKNOWN}, an exception leaves no file behind. */
  TableMetadata commit(Operation operation);

  default TableMetadata latest() {
    return commit((base, staging) -> Proposal.of());
  }

  Cleanup cleanup();

  Cluster cluster();

  long targetFileSize(TableMetadata table);

  /** Rewrites groups of main's files, and commits. Files that writers took meanwhile are left. */
  Rewritten rewrite(TableMetadata table, List<List<PlannedFile>> groups, RowOrder order);

  record Rewritten(int inputs, int outputs) {}

  StatisticsFile sketch(TableMetadata table, List<String> columns);

  PartitionStatisticsFile totalPartitions(TableMetadata table);
}
