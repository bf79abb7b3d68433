package io.serac.spark.write;

import com.google.common.collect.Lists;
import io.serac.core.commit.Command;
import io.serac.core.commit.FileChange;
import io.serac.core.commit.Isolation;
import io.serac.core.commit.ReadSet;
import io.serac.core.commit.Removal;
import io.serac.core.commit.Staging;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.TableMetadata;
import io.serac.spark.read.FileSource;
import io.serac.spark.source.AuditSession;
import io.serac.spark.source.Caretaker;
import io.serac.spark.source.LoadedTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Commits a statement's files, or deletes them once it is certain that no commit has them. */
public final class PendingCommit {

  private final LoadedTable table;
  private final CaseInsensitiveStringMap options;
  private final String branch;
  private final AuditSession audit = AuditSession.active();
  private boolean mayBeCommitted;

  public PendingCommit(LoadedTable table, CaseInsensitiveStringMap options) {
    this.table = table;
    this.options = options;
    this.branch = table.writableBranch();
    audit.checkWrite(table);
  }

  public void commit(
      Command command,
      Isolation isolation,
      ReadSet read,
      List<ContentFile> added,
      Removal removal,
      Map<String, String> details) {
    Map<String, String> summary = new LinkedHashMap<>(WriteOptions.summary(options));
    summary.putAll(details);
    summary.putAll(audit.summary(command));
    FileChange change =
        new FileChange(
            table.metadata(),
            branch,
            command,
            isolation,
            read,
            added,
            removal,
            new TableDeleteFiles(table, options, FileSource.of(table, options)),
            summary);
    mayBeCommitted = true;
    TableMetadata committed;
    try {
      committed = table.committer().commit(audit.stage(change));
    } catch (RuntimeException e) {
      mayBeCommitted =
          e instanceof SeracException ours && ours.code() == ErrorCode.COMMIT_STATE_UNKNOWN;
      throw e;
    }
    // Main has not moved if the statement changed nothing, or has run again and been followed up.
    if (branch.equals(Ref.MAIN)
        && audit.id().isEmpty()
        && !committed.currentSnapshot().equals(table.metadata().currentSnapshot())) {
      table.caretaker().after(committed, Caretaker.Manner.INLINE);
    }
  }

  /** Spark aborts after any exception, also one that leaves the outcome unknown. */
  public void abort(List<ContentFile> written) {
    if (!mayBeCommitted) {
      Staging.deleteQuietly(table.storage(), Lists.transform(written, ContentFile::path));
    }
  }
}
