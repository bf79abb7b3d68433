package io.serac.core.commit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import io.serac.core.codec.RowMovesFile;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.Positions;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.RowMoves;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.scan.PlannedFile;
import io.serac.core.storage.Storage;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Exchanges data files for others that hold the same rows. It never fails because of what users
 * committed meanwhile: their deletes follow the rows, and a group where they cannot is left out.
 *
 * @param read the snapshot of {@code branch} that the inputs were planned on
 * @param keepsSequenceNumber gives the new files that of {@code read}, so that equality deletes
 *     which arrived since apply to them as they are
 */
public record Compaction(
    TableMetadata seen,
    String branch,
    Snapshot read,
    List<Group> groups,
    boolean keepsSequenceNumber,
    DeleteFiles deleteFiles,
    Map<String, String> summary) {

  /**
   * Files that are exchanged together or not at all.
   *
   * @param outputs the inputs' live rows, with every delete of {@code read} applied
   * @param moves null if the rows were reordered, or spread over several partitions
   */
  public record Group(List<PlannedFile> inputs, List<ContentFile> outputs, @Nullable RowMoves moves)
      implements Serializable {}

  /** What became of the groups. The outputs of those that gave way are deleted. */
  public record Outcome(List<Group> committed, List<Group> gaveWay, int removedDeleteFiles) {}

  public Outcome commit(Consumer<Operation> committer, Storage storage) {
    Exchange exchange = new Exchange(this);
    try {
      committer.accept(exchange);
    } catch (RuntimeException e) {
      if (!(e instanceof SeracException ours && ours.code() == ErrorCode.COMMIT_STATE_UNKNOWN)) {
        deleteOutputs(storage, groups);
      }
      throw e;
    }
    deleteOutputs(storage, exchange.outcome.gaveWay());
    return exchange.outcome;
  }

  public static void deleteOutputs(Storage storage, List<Group> groups) {
    storage.discard(Lists.transform(outputsOf(groups), ContentFile::path));
  }

  private static List<PlannedFile> inputsOf(List<Group> groups) {
    return groups.stream().flatMap(group -> group.inputs().stream()).toList();
  }

  private static List<ContentFile> outputsOf(List<Group> groups) {
    return groups.stream().flatMap(group -> group.outputs().stream()).toList();
  }

  /** The operation, which remembers what its last attempt made of the groups. */
  private static final class Exchange implements Operation {
    private final Compaction compaction;
    private Outcome outcome;

    Exchange(Compaction compaction) {
      this.compaction = compaction;
      this.outcome = new Outcome(List.of(), compaction.groups, 0);
    }

    @Override
    public Proposal plan(TableMetadata base, Staging staging) {
      Attempt attempt =
          Attempt.ofMaintenance(
              compaction.seen,
              compaction.branch,
              compaction.read.id(),
              inputsOf(compaction.groups),
              compaction.deleteFiles,
              base,
              staging);
      boolean sameLine = attempt.continuesRead() && compaction.outputsStillFit(base);
      Map<String, Positions> carried = new HashMap<>();
      List<Group> kept = new ArrayList<>();
      List<Group> gaveWay = new ArrayList<>();
      for (Group group : compaction.groups) {
        (sameLine && compaction.carryDeletes(attempt, group, carried) ? kept : gaveWay).add(group);
      }
      Proposal proposal =
          kept.isEmpty() ? Proposal.of() : compaction.propose(attempt, kept, carried);
      outcome = new Outcome(kept, gaveWay, (int) Summary.count(proposal, "removed-delete-files"));
      return proposal;
    }
  }

  /** The copies have the columns of their time, as those of an UPDATE do. */
  private boolean outputsStillFit(TableMetadata base) {
    return base.formatVersion() == seen.formatVersion()
        && new SchemaFit(seen, Command.UPDATE, false, base).misfit().isEmpty();
  }

  /** Says whether the group can still be committed, and if so, notes the deletes that it needs. */
  private boolean carryDeletes(Attempt attempt, Group group, Map<String, Positions> carried) {
    RowMoves moves = group.moves();
    Set<Partition> written = group.outputs().stream().map(ContentFile::partition).collect(toSet());
    Map<String, Positions> found = new HashMap<>();
    for (int i = 0; i < group.inputs().size(); i++) {
      PlannedFile then = group.inputs().get(i);
      PlannedFile now = attempt.targetsNow().get(then.path());
      // The first commit after an upgrade gives rows ids, which the copies would lack.
      if (now == null || !Objects.equals(now.file().firstRowId(), then.file().firstRowId())) {
        return false;
      }
      boolean equalityCarries =
          keepsSequenceNumber && written.equals(Set.of(then.file().partition()));
      PlannedFile relevant = equalityCarries ? now.withoutEqualityDeletes() : now;
      if (then.deleteKeys().containsAll(relevant.deleteKeys())) {
        continue;
      }
      Positions deleted = deleteFiles.deletedRows(relevant);
      if (moves != null) {
        moves.follow(moves.inputs().get(i), deleted, found);
      } else if (!deleted.minus(deleteFiles.deletedRows(then)).isEmpty()) {
        return false;
      }
    }
    carried.putAll(found);
    return true;
  }

  private Proposal propose(Attempt attempt, List<Group> kept, Map<String, Positions> carried) {
    List<ContentFile> outputs = outputsOf(kept);
    FileEdit edit =
        FileEdit.removing(
            Lists.transform(
                inputsOf(kept), file -> requireNonNull(attempt.targetsNow().get(file.path()))));
    List<PlannedFile> marked =
        outputs.stream()
            .filter(file -> carried.containsKey(file.path()))
            .map(PlannedFile::of)
            .toList();
    edit.addedDeletes()
        .addAll(
            new RowMarker(attempt, path -> requireNonNull(carried.get(path)))
                .mark(marked)
                .addedDeletes());
    NextSnapshot next = new NextSnapshot(attempt.base(), branch, attempt.staging());
    if (keepsSequenceNumber) {
      next.datesRowsAt(read.sequenceNumber());
    }
    return next.propose(
        Snapshot.REPLACE, attempt.manifests(), outputs, edit, withMoves(kept, attempt));
  }

  private Map<String, String> withMoves(List<Group> kept, Attempt attempt) {
    List<RowMoves> moves = kept.stream().map(Group::moves).filter(Objects::nonNull).toList();
    Map<String, String> entries = new LinkedHashMap<>(summary);
    if (!moves.isEmpty() && attempt.base().formatVersion() > 1) {
      Staging staging = attempt.staging();
      String path = staging.newPath(Locations.metadataFolder(attempt.base()), "moves-", ".serac");
      RowMovesFile.write(staging.environment().storage(), path, moves);
      staging.use(path);
      entries.put(RowMoves.SUMMARY_KEY, path);
    }
    return entries;
  }
}
