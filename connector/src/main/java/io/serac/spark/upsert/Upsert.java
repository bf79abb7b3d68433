package io.serac.spark.upsert;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.math.LongMath;
import io.serac.core.commit.Command;
import io.serac.core.commit.FileChange;
import io.serac.core.commit.Isolation;
import io.serac.core.commit.Operation;
import io.serac.core.commit.ReadSet;
import io.serac.core.commit.Removal;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.filter.Filter;
import io.serac.core.keyed.DeletedKeys;
import io.serac.core.keyed.Keying;
import io.serac.core.keyed.RecordIndex;
import io.serac.core.keyed.Run;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.SortOrder;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.option.TableProperties;
import io.serac.core.option.UpsertProperties;
import io.serac.core.scan.PlannedFile;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.upsert.Resolver.Resolution;
import io.serac.spark.write.Effect;
import io.serac.spark.write.FileSink;
import io.serac.spark.write.Layout;
import io.serac.spark.write.Overwrite;
import io.serac.spark.write.PendingCommit;
import io.serac.spark.write.SeracWrite;
import io.serac.spark.write.TableDeleteFiles;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits a batch to a keyed table. Spark has written it as it came, so the source is never read
 * again: if another writer had one of its keys meanwhile, it is resolved anew on the later version.
 */
public final class Upsert implements Effect {
  private static final Logger LOG = LoggerFactory.getLogger(Upsert.class);

  private final LoadedTable table;
  private final CaseInsensitiveStringMap options;
  private final Keying keying;
  private final @Nullable Overwrite overwrite;
  private TableMetadata latest;

  private Upsert(
      LoadedTable table, CaseInsensitiveStringMap options, @Nullable Overwrite overwrite) {
    this.table = table;
    this.options = options;
    this.keying = Keying.of(table.schema(), table.metadata().properties());
    this.overwrite = overwrite;
    this.latest = table.metadata();
  }

  /** An upsert or, given an overwrite, one into the emptied table. */
  public static SeracWrite write(
      LoadedTable table, CaseInsensitiveStringMap options, @Nullable Overwrite overwrite) {
    if (overwrite != null && !overwrite.isWhole()) {
      throw ErrorCode.UNSUPPORTED_FEATURE.error(
          "Cannot overwrite a part of %s: the rest may have the same keys, and %s keeps them unique. Use INSERT INTO, DELETE or MERGE.",
          table.name(), UpsertProperties.ENABLED.key());
    }
    return new SeracWrite(
        table,
        new PendingCommit(table, options),
        FileSink.of(table, options).unpartitioned(),
        SortOrder.UNSORTED.id(),
        Layout.ANY,
        new Upsert(table, options, overwrite));
  }

  @Override
  public void commit(PendingCommit pending, List<ContentFile> batch) {
    if (batch.isEmpty()) {
      requireNonNullElse(overwrite, Effect.APPEND).commit(pending, batch);
      return;
    }
    long deadline =
        LongMath.saturatedAdd(
            System.currentTimeMillis(), TableProperties.COMMIT_TIMEOUT.from(latest.properties()));
    while (true) {
      LoadedTable version = table.at(latest);
      Resolver resolver = new Resolver(version, options, batch);
      Resolution resolution = overwrite == null ? resolver.againstTable() : resolver.alone();
      try {
        commit(pending, version, resolution);
        finish(pending, resolution, batch);
        return;
      } catch (RuntimeException e) {
        Indexer.of(version).discard(resolution.run());
        pending.abort(except(Iterables.concat(resolution.rows(), resolution.deletes()), batch));
        if (!mayHelpToResolveAgain(e, version) || System.currentTimeMillis() > deadline) {
          throw e;
        }
        LOG.info("An upsert into {} is resolved again: {}", table.name(), e.getMessage());
      }
    }
  }

  private void commit(PendingCommit pending, LoadedTable version, Resolution resolution) {
    if (!pending.changesMain() && !resolution.deletes().isEmpty()) {
      throw ErrorCode.UNSUPPORTED_FEATURE.error(
          "%s remembers deletes only for main, not for a branch or a staged write. Write them to main, or set %s to 0.",
          table.name(), UpsertProperties.REMEMBER_DELETES.key());
    }
    if (overwrite != null) {
      if (!resolution.deletes().isEmpty()) {
        pending.accompany(
            DeletedKeys.recording(
                remembering(
                    Command.APPEND,
                    ReadSet.of(null, Filter.noRows()),
                    resolution.deletes(),
                    List.of()),
                keying));
      }
      overwrite.commit(pending, resolution.rows());
      return;
    }
    ReadSet.Probe probe = Indexer.of(version).probeFor(resolution.run());
    FileChange rows =
        pending.change(
            Command.MERGE,
            Isolation.SERIALIZABLE,
            new ReadSet(version.snapshotId(), Filter.allRows(), probe),
            resolution.rows(),
            resolution.replaced(),
            Map.of());
    Operation before =
        (base, staging) -> {
          latest = base;
          return Proposal.of();
        };
    if (keying.remembersDeletes()) {
      Long read = version.metadata().head(DeletedKeys.BRANCH).map(Snapshot::id).orElse(null);
      FileChange deletes =
          remembering(
              Command.MERGE,
              new ReadSet(read, Filter.allRows(), probe),
              resolution.deletes(),
              pending.changesMain() ? resolution.forgotten() : List.of());
      before = before.andThen(checkingBoth(rows, deletes));
    }
    pending.accompany(before);
    pending.commit(rows);
  }

  private FileChange remembering(
      Command command, ReadSet read, List<ContentFile> added, List<PlannedFile> forgotten) {
    return new FileChange(
        table.metadata(),
        DeletedKeys.BRANCH,
        command,
        Isolation.SERIALIZABLE,
        read,
        added,
        new Removal.WholeFiles(forgotten),
        new TableDeleteFiles(table, options),
        Map.of());
  }

  /** A batch that changes only one of the two branches still depends on the other. */
  private Operation checkingBoth(FileChange rows, FileChange deletes) {
    if (deletes.isEmpty()) {
      return deletes.checkOnly();
    }
    Operation recorded = DeletedKeys.recording(deletes, keying);
    return rows.isEmpty() ? rows.checkOnly().andThen(recorded) : recorded;
  }

  private boolean mayHelpToResolveAgain(RuntimeException failure, LoadedTable tried) {
    boolean isConflict =
        failure instanceof SeracException ours
            && (ours.code() == ErrorCode.COMMIT_CONFLICT
                || ours.code() == ErrorCode.MAINTENANCE_CONFLICT);
    return isConflict
        && !latest.refs().equals(tried.metadata().refs())
        && table.hasDefinitionOf(table.at(latest))
        && latest.defaultSpecId() == table.metadata().defaultSpecId()
        && Keying.isKeyed(latest)
        && Keying.of(latest.schema(), latest.properties()).equals(keying);
  }

  /** Deletes the batch's files that were written anew. The index of those that were not is kept. */
  private void finish(PendingCommit pending, Resolution resolution, List<ContentFile> batch) {
    List<ContentFile> unused = except(batch, resolution.rows());
    table.storage().discard(Lists.transform(unused, ContentFile::path));
    Run run = resolution.run();
    Optional<TableMetadata> committed = pending.committed();
    try {
      if (committed.isPresent() && unused.size() < batch.size() && !run.shardFiles().isEmpty()) {
        RecordIndex.publish(table.storage(), committed.get(), keying.key(), run);
        return;
      }
    } catch (RuntimeException e) {
      LOG.warn("The new rows of {} are not indexed yet", table.name(), e);
    }
    Indexer.of(table).discard(run);
  }

  private static List<ContentFile> except(Iterable<ContentFile> files, List<ContentFile> others) {
    Set<String> paths = others.stream().map(ContentFile::path).collect(toSet());
    return Streams.stream(files).filter(file -> !paths.contains(file.path())).toList();
  }
}
