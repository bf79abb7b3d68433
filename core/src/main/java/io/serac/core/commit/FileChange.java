package io.serac.core.commit;

import com.google.common.collect.Lists;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Requirement;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A statement's effect on the rows of one branch. It becomes one snapshot.
 *
 * @param seen the version that the statement was planned on
 * @param added new data files, which {@link #discard} deletes
 * @param summary entries for the snapshot's summary, beside the counts
 */
public record FileChange(
    TableMetadata seen,
    String branch,
    Command command,
    Isolation isolation,
    ReadSet read,
    List<ContentFile> added,
    Removal removal,
    DeleteFiles deleteFiles,
    Map<String, String> summary)
    implements Operation {

  @Override
  public Proposal plan(TableMetadata base, Staging staging) {
    return plan(base, staging, ConflictRule.forCommand(command, isolation));
  }

  Proposal plan(TableMetadata base, Staging staging, Set<ConflictRule> rules) {
    Attempt attempt = MovedRows.follow(new Attempt(this, base, staging));
    // A statement that changed nothing takes its place in history at the moment it read.
    if (!isEmpty()) {
      check(attempt, rules);
    }
    FileEdit edit = attempt.change().removal().resolve(attempt);
    return new NextSnapshot(base, branch, staging)
        .propose(operation(), attempt.manifests(), added, edit, summary);
  }

  public boolean isEmpty() {
    return added.isEmpty() && removal.isEmpty();
  }

  /** An operation that changes nothing, but conflicts as this one would. */
  public Operation checkOnly() {
    return (base, staging) -> {
      check(new Attempt(this, base, staging), ConflictRule.forCommand(command, isolation));
      return new Proposal(List.of(new Requirement.RefAt(branch, null).asOf(base)), List.of());
    };
  }

  private void check(Attempt attempt, Set<ConflictRule> rules) {
    for (ConflictRule rule : rules) {
      rule.check(attempt)
          .ifPresent(
              conflict -> {
                throw conflict.toError(
                    this, !ConflictRule.forCommand(command, Isolation.SNAPSHOT).contains(rule));
              });
    }
  }

  public FileChange summarizedBy(Map<String, String> other) {
    return new FileChange(
        seen, branch, command, isolation, read, added, removal, deleteFiles, other);
  }

  public FileChange onBranch(String other) {
    return new FileChange(
        seen, other, command, isolation, read, added, removal, deleteFiles, summary);
  }

  FileChange withRemoval(Removal other) {
    return new FileChange(
        seen, branch, command, isolation, read, added, other, deleteFiles, summary);
  }

  private String operation() {
    if (removal.isEmpty()) {
      return added.isEmpty() && command == Command.DELETE ? Snapshot.DELETE : Snapshot.APPEND;
    }
    return added.isEmpty() ? Snapshot.DELETE : Snapshot.OVERWRITE;
  }

  @Override
  public void discard(Storage storage) {
    storage.discard(Lists.transform(added, ContentFile::path));
  }
}
