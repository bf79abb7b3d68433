package io.serac.spark.verify;

import io.serac.core.commit.Environment;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.Pin;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.verify.Fault;
import io.serac.core.verify.RowSource;
import io.serac.core.verify.Verification;
import io.serac.spark.maintenance.Cleanups;
import io.serac.spark.maintenance.SparkCluster;
import io.serac.spark.read.FileSource;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.storage.SparkStorage;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Verifies a table in Spark.
 *
 * @param deep whether every file is decoded
 * @param history whether all snapshots are verified, or only those that refs point at
 */
public record Verifier(boolean deep, boolean history) {

  public static Verification verification(SparkStorage storage) {
    return new Verification(
        Environment.of(storage), new SparkCluster(storage), Cleanups.maxDriverFiles());
  }

  public List<Fault> run(Supplier<LoadedTable> latest) {
    return Verification.onLatest(latest, LoadedTable::metadata, this::run);
  }

  private List<Fault> run(LoadedTable table) {
    TableMetadata metadata = table.metadata();
    Set<Snapshot> snapshots = new LinkedHashSet<>(Verification.heads(metadata));
    if (history) {
      snapshots.addAll(metadata.snapshots().values());
    }
    RowSource rows =
        deep ? new DecodedRows(FileSource.of(table, CaseInsensitiveStringMap.empty())) : null;
    List<Fault> faults =
        new ArrayList<>(verification(table.storage()).run(metadata, List.copyOf(snapshots), rows));
    // A tag may be older than the table's key.
    if (!metadata.uniqueKey().isEmpty()) {
      metadata.refs().entrySet().stream()
          .filter(ref -> ref.getValue().isBranch() && !ref.getKey().startsWith(Ref.RESERVED_PREFIX))
          .map(ref -> metadata.snapshotOf(ref.getKey()))
          .distinct()
          .forEach(head -> addDuplicateKeys(table.pinnedAt(Pin.ofMain(metadata)), head, faults));
    }
    return faults;
  }

  private static void addDuplicateKeys(LoadedTable table, Snapshot head, List<Fault> faults) {
    try {
      faults.addAll(DuplicateKeys.in(table, head));
    } catch (SeracException e) {
      // A fault that is already known explains why the keys cannot be read.
      if (faults.isEmpty()) {
        faults.add(Fault.ofFile(table.metadata().location(), head.id(), e));
      }
    }
  }
}
