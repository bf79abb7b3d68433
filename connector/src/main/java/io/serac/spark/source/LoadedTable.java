package io.serac.spark.source;

import io.serac.core.commit.Operation;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.Pin;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.option.TableProperties;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Planner;
import io.serac.core.storage.Workers;
import io.serac.core.type.Schema;
import io.serac.spark.storage.SparkStorage;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One version of a table, and the way to commit to it.
 *
 * @param name the name in plans and messages
 */
public record LoadedTable(
    String name,
    TableMetadata metadata,
    Pin pin,
    SparkStorage storage,
    Committer committer,
    Caretaker caretaker) {

  /** A table that is not maintained after its writes. */
  public LoadedTable(
      String name, TableMetadata metadata, Pin pin, SparkStorage storage, Committer committer) {
    this(name, metadata, pin, storage, committer, Caretaker.NONE);
  }

  public interface Committer {
    /** Unless this throws {@code COMMIT_STATE_UNKNOWN}, an exception means no commit. */
    TableMetadata commit(Operation operation);

    static boolean mayHaveCommitted(Exception failure) {
      return failure instanceof SeracException ours
          && ours.code() == ErrorCode.COMMIT_STATE_UNKNOWN;
    }
  }

  public Schema schema() {
    return pin.schema();
  }

  public @Nullable Long snapshotId() {
    Snapshot snapshot = pin.snapshot();
    return snapshot == null ? null : snapshot.id();
  }

  public LoadedTable pinnedAt(Pin other) {
    return new LoadedTable(name, metadata, other, storage, committer, caretaker);
  }

  /** The same branch in another version. One that does not exist yet is seen as main is. */
  public LoadedTable at(TableMetadata version) {
    String branch = writableBranch();
    Snapshot head = version.head(branch).or(version::currentSnapshot).orElse(null);
    return new LoadedTable(
        name, version, new Pin(version.schema(), head, branch), storage, committer, caretaker);
  }

  /** The same branch as it now is. A commit of nothing gives that, and sees a dropped table. */
  public LoadedTable latest() {
    return at(committer.commit((base, staging) -> Proposal.of()));
  }

  /** Whether a statement that was planned on this version means the same on a later one. */
  public boolean hasDefinitionOf(LoadedTable later) {
    return definition().equals(later.definition());
  }

  private Object definition() {
    return Arrays.asList(
        metadata.uuid(),
        metadata.formatVersion(),
        schema(),
        pin.branch(),
        TableProperties.CONSTRAINTS.family(metadata.properties()));
  }

  public LoadedTable committingWith(Committer other) {
    return new LoadedTable(name, metadata, pin, storage, other, caretaker);
  }

  /** Commits an operation, and deletes its files if it is certain to have failed. */
  public TableMetadata commitOrDiscard(Operation operation) {
    try {
      return committer.commit(operation);
    } catch (SeracException e) {
      if (!Committer.mayHaveCommitted(e)) {
        operation.discard(storage);
      }
      throw e;
    }
  }

  public Planner planner() {
    return new Planner(storage, Workers.shared(), metadata, schema());
  }

  /** The pinned snapshot's files that may hold a passing row, without their statistics. */
  public List<PlannedFile> files(Filter filter) {
    return planner().plan(pin.snapshot(), filter, Set.of()).files().stream()
        .map(PlannedFile::withoutStats)
        .toList();
  }

  /** The branch that a write goes to. */
  public String writableBranch() {
    String branch = pin.branch();
    if (branch == null) {
      throw ErrorCode.READ_ONLY.error(
          "Cannot write to a tag or a past snapshot of %s. Write to the table or to a branch.",
          name);
    }
    return branch;
  }
}
