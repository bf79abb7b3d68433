package io.serac.spark.table;

import io.serac.core.commit.Command;
import io.serac.core.commit.Isolation;
import io.serac.core.commit.Removal;
import io.serac.core.filter.Filter;
import io.serac.spark.read.SeracScanBuilder;
import io.serac.spark.rowlevel.MergeKeys;
import io.serac.spark.rowlevel.RowLevelProperties;
import io.serac.spark.rowlevel.RowProbe;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.write.Effect;
import io.serac.spark.write.SeracWrite;
import java.util.Map;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.RowLevelOperation;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/**
 * The target of a MERGE that only inserts, which Spark plans as a plain scan and a plain append.
 * The scan is pruned, and the append conflicts, as those of any other MERGE.
 */
public final class InsertOnlyTarget extends SeracTable {
  private final @Nullable MergeKeys keys;
  private final Object identity = new Object();

  public InsertOnlyTarget(LoadedTable table, @Nullable MergeKeys keys) {
    super(table);
    this.keys = keys;
  }

  /** The same target, in a later version. */
  public InsertOnlyTarget at(LoadedTable later) {
    return new InsertOnlyTarget(later, keys);
  }

  /** Spark reloads a table that has a version before each run. A MERGE must read what it checks. */
  @Override
  public @Nullable String version() {
    return null;
  }

  @Override
  Object identity() {
    return identity;
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return new SeracScanBuilder(loaded(), options).narrowedBy(keys);
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    LoadedTable table = guardedFor(RowLevelOperation.Command.MERGE);
    Isolation isolation = RowLevelProperties.MERGE.isolationOf(table);
    Effect insert =
        (commit, files) ->
            commit.commit(
                Command.MERGE,
                isolation,
                RowProbe.readSet(table, Filter.allRows(), keys == null ? null : keys.noted()),
                files,
                Removal.none(),
                Map.of());
    return new WriteBuilder() {
      @Override
      public Write build() {
        return SeracWrite.of(keys == null ? table : keys.guard(table), info.options(), insert);
      }
    };
  }
}
