package io.serac.spark.rowlevel;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import io.serac.core.commit.ReadSet;
import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Filter;
import io.serac.core.scan.PlannedFile;
import io.serac.core.type.Field;
import io.serac.core.type.ReservedFields;
import io.serac.core.type.Schema;
import io.serac.spark.read.MetadataColumns;
import io.serac.spark.read.SeracScanBuilder;
import io.serac.spark.source.LoadedTable;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.DeltaWrite;
import org.apache.spark.sql.connector.write.DeltaWriteBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.RowLevelOperation;
import org.apache.spark.sql.connector.write.RowLevelOperationInfo;
import org.apache.spark.sql.connector.write.SupportsDelta;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** One DELETE, UPDATE or MERGE: it joins the scan of its target to the write of its changes. */
public final class RowChange implements SupportsDelta {
  private LoadedTable table;
  private final RowLevelOperationInfo info;
  private final RowLevelProperties properties;

  /** By path and manifest, since another engine may have listed a file twice. */
  private final Table<String, String, PlannedFile> scanned = HashBasedTable.create();

  private Filter scanFilter = Filter.noRows();
  private @Nullable MergeKeys sourceKeys;

  public RowChange(LoadedTable table, RowLevelOperationInfo info) {
    for (Field hidden : MetadataColumns.fields(table)) {
      if (Schema.child(table.schema().struct(), hidden.name(), false).isPresent()) {
        throw ErrorCode.INVALID_SCHEMA.error(
            "Column %s of %s hides the metadata column that identifies changed rows. Rename it.",
            hidden.name(), table.name());
      }
    }
    this.table = table;
    this.info = info;
    this.properties =
        switch (info.command()) {
          case DELETE -> RowLevelProperties.DELETE;
          case UPDATE -> RowLevelProperties.UPDATE;
          case MERGE -> RowLevelProperties.MERGE;
        };
  }

  public LoadedTable table() {
    return sourceKeys == null ? table : sourceKeys.guard(table);
  }

  /** Forgets what was read, so that the statement can run again on a later version. */
  public void restartOn(LoadedTable later) {
    table = later;
    scanned.clear();
    scanFilter = Filter.noRows();
  }

  /** Narrows what a MERGE reads and conflicts with to the rows that have its source's keys. */
  public void readsOnly(MergeKeys keys) {
    sourceKeys = keys;
  }

  @Override
  public RowLevelOperation.Command command() {
    return info.command();
  }

  @Override
  public NamedReference[] rowId() {
    return new NamedReference[] {
      Expressions.column(ReservedFields.FILE.name()),
      Expressions.column(ReservedFields.POSITION.name())
    };
  }

  @Override
  public NamedReference[] requiredMetadataAttributes() {
    return keepsRowIds()
        ? new NamedReference[] {Expressions.column(ReservedFields.ROW_ID.name())}
        : new NamedReference[0];
  }

  boolean keepsRowIds() {
    return writesRows() && table.metadata().formatVersion() >= 3;
  }

  boolean writesRows() {
    return info.command() != RowLevelOperation.Command.DELETE;
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return new SeracScanBuilder(
            table,
            options,
            (filter, files) -> {
              scanFilter = Filter.or(scanFilter, filter);
              files.forEach(file -> scanned.put(file.path(), file.manifestPath(), file));
            })
        .narrowedBy(sourceKeys);
  }

  @Override
  public DeltaWriteBuilder newWriteBuilder(LogicalWriteInfo write) {
    return new DeltaWriteBuilder() {
      @Override
      public DeltaWrite build() {
        return new ChangeWrite(RowChange.this, write.options());
      }
    };
  }

  RowLevelProperties properties() {
    return properties;
  }

  PlannedFile scanned(String path) {
    return listings(path).reduce((first, second) -> second).orElseThrow();
  }

  Stream<PlannedFile> listings(String path) {
    return scanned.row(path).values().stream().map(PlannedFile::withoutStats);
  }

  ReadSet readSet() {
    return RowProbe.readSet(table, scanFilter, sourceKeys == null ? null : sourceKeys.noted());
  }

  @Override
  public String description() {
    return command() + " " + table.name();
  }
}
