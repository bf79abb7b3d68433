package io.serac.it.keyed;

import io.serac.core.commit.Operation;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.TableMetadata;
import io.serac.spark.SeracCatalog;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.table.SeracTable;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;

/** A catalog whose next write dies at a chosen step of its commit, and leaves its data files. */
public final class DyingCatalog extends SeracCatalog {
  enum Step {
    TASKS_RUNNING,
    COMMIT_PLANNED,
    COMMITTED
  }

  /** By table name. */
  static final Map<String, Step> DEATHS = new ConcurrentHashMap<>();

  @Override
  public Table loadTable(Identifier id) throws NoSuchTableException {
    Table found = super.loadTable(id);
    if (!(found instanceof SeracTable ours)) {
      return found;
    }
    LoadedTable table = ours.loaded();
    return new SeracTable(
        table.committingWith(change -> commit(id.name(), table, change)), table.name());
  }

  private static TableMetadata commit(String name, LoadedTable table, Operation change) {
    AtomicBoolean changes = new AtomicBoolean();
    TableMetadata committed =
        table
            .committer()
            .commit(
                (base, staging) -> {
                  Proposal proposal = change.plan(base, staging);
                  changes.set(!proposal.updates().isEmpty());
                  if (changes.get()) {
                    dieAt(name, Step.COMMIT_PLANNED);
                  }
                  return proposal;
                });
    if (changes.get()) {
      dieAt(name, Step.COMMITTED);
    }
    return committed;
  }

  static void dieAt(String name, Step step) {
    if (DEATHS.remove(name, step)) {
      throw ErrorCode.COMMIT_STATE_UNKNOWN.error("Killed at %s.", step);
    }
  }
}
