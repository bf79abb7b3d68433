package io.serac.spark.upkeep;

import com.google.common.base.Throwables;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.upkeep.Check;
import io.serac.core.upkeep.Maintenance;
import io.serac.core.upkeep.Rhythm;
import io.serac.spark.compat.Jobs;
import io.serac.spark.source.Caretaker;
import io.serac.spark.source.LoadedTable;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Maintains a table after its writes. It takes no lock and leaves no mark, so a run that is killed
 * leaves only orphans, and runs of several processes race as any compactions do.
 *
 * @param opener gives a version of the table the catalog's own way to commit
 */
public record AutomaticMaintenance(String name, Function<TableMetadata, LoadedTable> opener)
    implements Caretaker {
  private static final Logger LOG = LoggerFactory.getLogger(AutomaticMaintenance.class);

  /** The locations of the tables that this process is maintaining. */
  private static final Set<String> BUSY = ConcurrentHashMap.newKeySet();

  /**
   * A stream waits for its process's first run: a job of a few batches would end before any did.
   */
  private static final Set<String> MAINTAINED = ConcurrentHashMap.newKeySet();

  @Override
  public void after(TableMetadata committed, Manner manner) {
    quietly(
        () -> {
          Set<Check> due = Rhythm.due(committed);
          if (due.isEmpty() || BUSY.contains(committed.location())) {
            return;
          } else if (MAINTAINED.add(committed.location()) || manner == Manner.INLINE) {
            run(committed, due);
          } else {
            inBackground(() -> run(committed, due));
          }
        });
  }

  /** The thread inherits nothing, so stopping the stream's jobs does not stop its own. */
  private void inBackground(Runnable work) {
    SparkSession session = SparkSession.active();
    Runnable inSession =
        () -> {
          SparkSession.setActiveSession(session);
          session.sparkContext().setJobDescription("Serac maintenance " + name);
          work.run();
        };
    Thread thread = new Thread(null, () -> quietly(inSession), "serac-maintenance", 0, false);
    thread.setDaemon(true);
    thread.start();
  }

  private void run(TableMetadata committed, Set<Check> due) {
    if (!BUSY.add(committed.location())) {
      return;
    }
    try {
      Maintenance maintenance =
          Maintenance.automatic(committed, new SparkWorkshop(opener.apply(committed)));
      for (Check check : due) {
        if (!quietly(() -> LOG.info("{}, {}: {}", name, check.label(), maintenance.treat(check)))) {
          break;
        }
      }
    } finally {
      BUSY.remove(committed.location());
    }
  }

  /**
   * The write has committed, and a failure would have its user run it twice. Returns false if the
   * user has cancelled the work.
   */
  private boolean quietly(Runnable work) {
    try {
      work.run();
      return true;
    } catch (Exception | AssertionError | LinkageError | VirtualMachineError e) {
      LOG.warn("Maintenance of {} failed, and is left to a later write", name, e);
      if (Throwables.getCausalChain(e).stream().anyMatch(InterruptedException.class::isInstance)) {
        Thread.currentThread().interrupt();
      }
      return !Jobs.wasCancelled(e);
    }
  }
}
