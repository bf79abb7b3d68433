package io.serac.spark.read;

import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.Pin;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.scan.ScanPlan;
import io.serac.spark.source.AuditSession;
import io.serac.spark.source.LoadedTable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a scan is over: a snapshot's, or those appended up to it.
 *
 * @param afterId for an incremental read, the last snapshot that is left out
 */
record ReadTarget(LoadedTable table, @Nullable Long afterId) {

  /** Spark has fixed the columns by now, so an option picks a snapshot but not its schema. */
  static ReadTarget of(LoadedTable table, CaseInsensitiveStringMap options) {
    ReadOptionNames.check(options);
    TableMetadata metadata = table.metadata();
    Optional<Long> start = ReadOptions.START_SNAPSHOT_ID.find(options);
    Optional<Long> end = ReadOptions.END_SNAPSHOT_ID.find(options);
    if (end.isPresent() && start.isEmpty()) {
      throw ErrorCode.INVALID_OPTION.error("end-snapshot-id needs start-snapshot-id.");
    }
    List<Pin> chosen =
        Stream.of(
                ReadOptions.SNAPSHOT_ID
                    .find(options)
                    .map(id -> Pin.ofSnapshot(metadata, metadata.snapshot(id))),
                ReadOptions.AS_OF_TIMESTAMP
                    .find(options)
                    .map(time -> Pin.ofSnapshot(metadata, metadata.snapshotAt(time))),
                ReadOptions.BRANCH.find(options).map(name -> Pin.ofRef(metadata, name)),
                ReadOptions.TAG.find(options).map(name -> Pin.ofRef(metadata, name)),
                end.map(id -> Pin.ofSnapshot(metadata, metadata.snapshot(id))),
                Optional.of(table.pin())
                    .filter(pin -> !Ref.MAIN.equals(pin.branch()))
                    .filter(pin -> !pin.equals(AuditSession.active().pin(metadata))))
            .flatMap(Optional::stream)
            .toList();
    if (chosen.stream().map(Pin::snapshot).distinct().count() > 1) {
      throw ErrorCode.INVALID_OPTION.error(
          "The read of %s names more than one snapshot. Give only one of AS OF, snapshot-id,"
              + " as-of-timestamp, branch, tag and end-snapshot-id.",
          table.name());
    }
    Pin pin = chosen.isEmpty() ? table.pin() : chosen.get(0);
    return new ReadTarget(
        table.pinnedAt(new Pin(table.schema(), pin.snapshot(), pin.branch())), start.orElse(null));
  }

  ScanPlan plan(Filter filter, Set<Integer> statsFields) {
    Snapshot snapshot = table.pin().snapshot();
    return afterId == null || snapshot == null
        ? table.planner().plan(snapshot, filter, statsFields)
        : table.planner().planAppends(afterId, snapshot, filter, statsFields);
  }

  /** Equal for targets that hold the same rows. */
  Object identity() {
    return Arrays.asList(
        table.metadata().uuid(), table.metadata().location(), table.snapshotId(), afterId);
  }
}
