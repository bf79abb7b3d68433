package io.serac.spark.upkeep;

import io.serac.core.commit.Operation;
import io.serac.core.compaction.CompactionOptions;
import io.serac.core.compaction.RowOrder;
import io.serac.core.filter.Filter;
import io.serac.core.maintenance.Cleanup;
import io.serac.core.maintenance.Cluster;
import io.serac.core.metadata.PartitionStatisticsFile;
import io.serac.core.metadata.Pin;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.StatisticsFile;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.scan.PlannedFile;
import io.serac.core.upkeep.Workshop;
import io.serac.spark.compaction.DataCompaction;
import io.serac.spark.maintenance.Cleanups;
import io.serac.spark.maintenance.PartitionStatisticsWriter;
import io.serac.spark.maintenance.SparkCluster;
import io.serac.spark.maintenance.ThetaSketches;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.write.WriteOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Does maintenance's work with the jobs that the procedures use. */
public record SparkWorkshop(LoadedTable table) implements Workshop {
  @Override
  public TableMetadata commit(Operation operation) {
    return table.commitOrDiscard(operation);
  }

  @Override
  public Cleanup cleanup() {
    return Cleanups.of(table.storage());
  }

  @Override
  public Cluster cluster() {
    return new SparkCluster(table.storage());
  }

  @Override
  public long targetFileSize(TableMetadata version) {
    return WriteOptions.TARGET_FILE_SIZE.from(at(version), CaseInsensitiveStringMap.empty());
  }

  @Override
  public Rewritten rewrite(TableMetadata version, List<List<PlannedFile>> groups, RowOrder order) {
    // A file that was chosen for its deletes is rewritten even if it stands alone.
    Map<String, String> options = Map.of(CompactionOptions.DELETE_FILES.key(), "1");
    DataCompaction.Result result =
        new DataCompaction(at(version), () -> at(latest()), Filter.allRows(), order, options)
            .run(groups);
    return new Rewritten(result.rewrittenFiles(), result.addedFiles());
  }

  @Override
  public StatisticsFile sketch(TableMetadata version, List<String> columns) {
    return ThetaSketches.write(at(version), version.snapshotOf(Ref.MAIN), Optional.of(columns));
  }

  @Override
  public PartitionStatisticsFile totalPartitions(TableMetadata version) {
    return PartitionStatisticsWriter.write(at(version), version.snapshotOf(Ref.MAIN));
  }

  private LoadedTable at(TableMetadata version) {
    return new LoadedTable(
        table.name(), version, Pin.ofMain(version), table.storage(), table.committer());
  }
}
