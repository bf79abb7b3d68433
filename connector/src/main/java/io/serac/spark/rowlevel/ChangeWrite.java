package io.serac.spark.rowlevel;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.serac.core.commit.Isolation;
import io.serac.core.commit.Removal;
import io.serac.core.metadata.ContentFile;
import io.serac.core.scan.PlannedFile;
import io.serac.core.type.ReservedFields;
import io.serac.spark.rowlevel.RowLevelProperties.Mode;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.source.Setting;
import io.serac.spark.write.FileSink;
import io.serac.spark.write.Layout;
import io.serac.spark.write.PendingCommit;
import io.serac.spark.write.RowSet;
import io.serac.spark.write.TaskOutput;
import io.serac.spark.write.WriteOptions;
import io.serac.spark.write.WriteOptions.DistributionMode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.connector.write.DeltaBatchWrite;
import org.apache.spark.sql.connector.write.DeltaWrite;
import org.apache.spark.sql.connector.write.DeltaWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes a statement's new rows and gathers the positions of those it takes out. Merge-on-read then
 * commits the positions; copy-on-write first rewrites their files.
 */
final class ChangeWrite implements Layout.Requested, DeltaWrite, DeltaBatchWrite {
  private final RowChange change;
  private final LoadedTable table;
  private final CaseInsensitiveStringMap options;
  private final PendingCommit pending;
  private final Isolation isolation;
  private final @Nullable Rewrite rewrite;
  private final FileSink sink;
  private final Layout layout;
  private final List<ContentFile> copies = new ArrayList<>();

  ChangeWrite(RowChange change, CaseInsensitiveStringMap options) {
    this.change = change;
    this.table = change.table();
    this.options = options;
    RowLevelProperties properties = change.properties();
    pending = new PendingCommit(table, options);
    isolation = properties.isolationOf(table);
    rewrite = properties.modeOf(table) == Mode.COPY_ON_WRITE ? new Rewrite(table, options) : null;
    sink =
        change.keepsRowIds()
            ? FileSink.of(table, options, ReservedFields.ROW_ID)
            : FileSink.of(table, options);
    layout = change.writesRows() ? Layout.of(table, options, distribution(properties)) : Layout.ANY;
  }

  /** By default not {@code range}: to sample for it, Spark would run the whole join twice. */
  private Optional<DistributionMode> distribution(RowLevelProperties properties) {
    Setting<DistributionMode> general = WriteOptions.DISTRIBUTION;
    return general
        .override(options)
        .map(general.property()::parse)
        .or(() -> properties.distribution().find(table.metadata().properties()))
        .or(() -> general.find(table, options).filter(mode -> mode == DistributionMode.NONE))
        .or(() -> Optional.of(DistributionMode.HASH));
  }

  @Override
  public Layout layout() {
    return layout;
  }

  @Override
  public DeltaBatchWrite toBatch() {
    return this;
  }

  @Override
  public boolean useCommitCoordinator() {
    return false;
  }

  @Override
  public DeltaWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
    return new ChangeWriter.Factory(
        sink,
        table.metadata().defaultSortOrderId(),
        layout.clustered(),
        change.keepsRowIds(),
        Setting.fromSession(WriteOptions.MAX_DRIVER_POSITIONS) / info.numPartitions());
  }

  @Override
  public void commit(WriterCommitMessage[] messages) {
    TaskOutput output = TaskOutput.of(messages);
    Map<String, List<RowSet>> deleted = output.deletedRows();
    List<PlannedFile> targets = deleted.keySet().stream().map(change::scanned).toList();
    List<ContentFile> added = new ArrayList<>(output.files());
    Removal removal;
    if (rewrite == null) {
      removal =
          new Removal.Rows(
              targets, path -> RowSet.union(requireNonNull(deleted.get(path)), table.storage()));
    } else {
      Rewrite.Result result = rewrite.run(targets, deleted, output.files());
      copies.addAll(result.written());
      added.removeIf(file -> result.absorbed().contains(file.path()));
      added.addAll(copies);
      table.storage().discard(result.absorbed());
      removal =
          new Removal.WholeFiles(deleted.keySet().stream().flatMap(change::listings).toList());
    }
    pending.commit(
        change.properties().command(), isolation, change.readSet(), added, removal, Map.of());
    deleteSpills(output);
  }

  @Override
  public void abort(WriterCommitMessage[] messages) {
    TaskOutput output = TaskOutput.of(messages);
    pending.abort(ImmutableList.copyOf(Iterables.concat(output.files(), copies)));
    deleteSpills(output);
  }

  private void deleteSpills(TaskOutput output) {
    Set<String> paths = new HashSet<>();
    for (RowSet rows : Iterables.concat(output.deletedRows().values())) {
      if (rows instanceof RowSet.Spilled spilled) {
        paths.add(spilled.path());
      }
    }
    table.storage().discard(paths);
  }

  @Override
  public String toString() {
    return "SeracWrite("
        + change.description()
        + (rewrite == null ? ", merge-on-read)" : ", copy-on-write)");
  }
}
