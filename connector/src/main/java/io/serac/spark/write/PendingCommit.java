package io.serac.spark.write;

import com.google.common.collect.Lists;
import io.serac.core.commit.Command;
import io.serac.core.commit.FileChange;
import io.serac.core.commit.Isolation;
import io.serac.core.commit.Operation;
import io.serac.core.commit.ReadSet;
import io.serac.core.commit.Removal;
import io.serac.core.commit.Transaction;
import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Filter;
import io.serac.core.keyed.DeletedKeys;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.TableMetadata;
import io.serac.spark.compat.Jobs;
import io.serac.spark.source.AuditSession;
import io.serac.spark.source.Caretaker;
import io.serac.spark.source.LoadedTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Commits a statement's files, or deletes them once it is certain that no commit has them. */
public final class PendingCommit {

  private static final Logger LOG = LoggerFactory.getLogger(PendingCommit.class);

  private final LoadedTable table;
  private final CaseInsensitiveStringMap options;
  private final String branch;
  private final AuditSession audit = AuditSession.active();
  private Optional<Transaction> transaction;
  private Map<String, String> streamSummary = Map.of();
  private @Nullable Operation companion;
  private boolean mayBeCommitted;
  private @Nullable TableMetadata committed;

  public PendingCommit(LoadedTable table, CaseInsensitiveStringMap options) {
    this(table, options, WriteOptions.transaction(options));
  }

  /** No session's name applies to it: a write that is skipped has its files deleted. */
  public static PendingCommit ofImport(LoadedTable table) {
    return new PendingCommit(table, CaseInsensitiveStringMap.empty(), Optional.empty());
  }

  private PendingCommit(
      LoadedTable table, CaseInsensitiveStringMap options, Optional<Transaction> transaction) {
    this.table = table;
    this.options = options;
    this.branch = table.writableBranch();
    this.transaction = transaction;
    if (branch.startsWith(Ref.RESERVED_PREFIX)) {
      throw ErrorCode.READ_ONLY.error(
          "Serac keeps the branch %s of %s for itself. Write to another.", branch, table.name());
    }
    audit.checkWrite(table);
  }

  /** Makes this a stream's micro-batch, whatever else the user has named it. */
  public void isBatchOfStream(Transaction batch) {
    transaction = Optional.of(batch);
    streamSummary = batch.streamSummary();
  }

  public boolean changesMain() {
    return branch.equals(Ref.MAIN) && audit.id().isEmpty();
  }

  /** The version that the commit made. Empty before it, and if the write had landed already. */
  public Optional<TableMetadata> committed() {
    return Optional.ofNullable(committed);
  }

  public void commit(
      Command command,
      Isolation isolation,
      ReadSet read,
      List<ContentFile> added,
      Removal removal,
      Map<String, String> details) {
    commit(change(command, isolation, read, added, removal, details));
  }

  public void commit(FileChange change) {
    Operation all =
        companion == null ? audit.stage(change) : companion.andThen(audit.stage(change));
    boolean empties =
        changesMain() && change.removal().equals(new Removal.Matching(Filter.allRows()));
    commit(
        empties && table.metadata().refs().containsKey(DeletedKeys.BRANCH)
            ? DeletedKeys.forgetting().andThen(all)
            : all);
  }

  /** Has an operation on something else go first in the same commit. */
  public void accompany(Operation operation) {
    companion = operation;
  }

  public FileChange change(
      Command command,
      Isolation isolation,
      ReadSet read,
      List<ContentFile> added,
      Removal removal,
      Map<String, String> details) {
    Map<String, String> summary = new LinkedHashMap<>(WriteOptions.summary(options));
    summary.putAll(details);
    summary.putAll(streamSummary);
    transaction.map(Transaction::record).ifPresent(summary::putAll);
    summary.putAll(audit.summary(command));
    return new FileChange(
        table.metadata(),
        branch,
        command,
        isolation,
        read,
        added,
        removal,
        new TableDeleteFiles(table, options),
        summary);
  }

  private void commit(Operation operation) {
    AtomicBoolean hadLanded = new AtomicBoolean();
    mayBeCommitted = true;
    TableMetadata result;
    try {
      result =
          table
              .committer()
              .commit(
                  transaction
                      .map(
                          named ->
                              named.once(
                                  operation,
                                  branch,
                                  audit.id().isPresent(),
                                  () -> hadLanded.set(true)))
                      .orElse(operation));
    } catch (RuntimeException e) {
      mayBeCommitted = LoadedTable.Committer.mayHaveCommitted(e);
      throw e;
    }
    if (hadLanded.get()) {
      LOG.warn(
          "Skipped a write to {}, which has {} already", table.name(), transaction.orElseThrow());
      operation.discard(table.storage());
      return;
    }
    committed = result;
    // Main has not moved if the statement changed nothing, or has run again and been followed up.
    if (changesMain() && !result.currentSnapshot().equals(table.metadata().currentSnapshot())) {
      table
          .caretaker()
          .after(
              result, Jobs.areOfStream() ? Caretaker.Manner.BACKGROUND : Caretaker.Manner.INLINE);
    }
  }

  /** Spark aborts after any exception, also one that leaves the outcome unknown. */
  public void abort(List<ContentFile> written) {
    if (!mayBeCommitted) {
      table.storage().discard(Lists.transform(written, ContentFile::path));
    }
  }
}
