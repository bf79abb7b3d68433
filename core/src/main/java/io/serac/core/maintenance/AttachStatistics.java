package io.serac.core.maintenance;

import io.serac.core.commit.Operation;
import io.serac.core.commit.Staging;
import io.serac.core.metadata.PartitionStatisticsFile;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.StatisticsFile;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.storage.Storage;
import java.util.List;

/** Registers a newly written statistics file, in place of any that its snapshot had. */
public record AttachStatistics(long snapshotId, String path, Update update) implements Operation {
  public static AttachStatistics of(StatisticsFile file) {
    return new AttachStatistics(file.snapshotId(), file.path(), new Update.SetStatistics(file));
  }

  public static AttachStatistics of(PartitionStatisticsFile file) {
    return new AttachStatistics(
        file.snapshotId(), file.path(), new Update.SetPartitionStatistics(file));
  }

  @Override
  public Proposal plan(TableMetadata base, Staging staging) {
    base.snapshot(snapshotId); // no expiry would ever remove the file of an expired snapshot
    return Proposal.of(update);
  }

  @Override
  public void discard(Storage storage) {
    storage.discard(List.of(path));
  }
}
