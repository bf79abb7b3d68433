package io.serac.spark.table;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import io.serac.core.metadata.Pin;
import io.serac.core.metadata.Ref;
import io.serac.spark.feed.TableStream;
import io.serac.spark.read.MetadataColumns;
import io.serac.spark.read.ReadOptions;
import io.serac.spark.read.SeracScanBuilder;
import io.serac.spark.rowlevel.Rerun;
import io.serac.spark.rowlevel.RowChange;
import io.serac.spark.rowlevel.WholeFileDelete;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.upsert.UniqueKeys;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsDeleteV2;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsRowLevelOperations;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.constraints.Constraint;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.RowLevelOperation;
import org.apache.spark.sql.connector.write.RowLevelOperationBuilder;
import org.apache.spark.sql.connector.write.RowLevelOperationInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** One version of a table, as Spark sees it. */
public class SeracTable
    implements SupportsRead,
        SupportsWrite,
        SupportsDeleteV2,
        SupportsRowLevelOperations,
        SupportsMetadataColumns {

  private static final Set<TableCapability> CAPABILITIES =
      Set.of(
          TableCapability.BATCH_READ,
          TableCapability.MICRO_BATCH_READ,
          TableCapability.BATCH_WRITE,
          TableCapability.STREAMING_WRITE,
          TableCapability.OVERWRITE_BY_FILTER,
          TableCapability.OVERWRITE_DYNAMIC,
          TableCapability.TRUNCATE,
          TableCapability.AUTOMATIC_SCHEMA_EVOLUTION);

  private final LoadedTable table;
  private final String sqlName;
  private final Supplier<Column[]> columns;
  private final Rerun rerun = new Rerun();

  /** A table that serves one statement, and so is never looked up again by its name. */
  public SeracTable(LoadedTable table) {
    this(table, table.name());
  }

  public SeracTable(LoadedTable table, String sqlName) {
    this.table = table;
    this.sqlName = sqlName;
    this.columns = Suppliers.memoize(() -> TableDescription.columns(table.schema()));
  }

  public final LoadedTable loaded() {
    return table;
  }

  public final Rerun rerun() {
    return rerun;
  }

  @Override
  public String name() {
    return table.name();
  }

  /**
   * Spark shares a cached table among all who load its name and id. Under {@code spark.wap.branch}
   * that name means a branch, whose rows must not reach other sessions.
   */
  @Override
  public @Nullable String id() {
    String branch = requireNonNullElse(table.pin().branch(), Ref.MAIN);
    String uuid = table.metadata().uuid();
    return branch.equals(Ref.MAIN) ? uuid : uuid + " on branch " + branch;
  }

  /** Spark reloads a table that has a version before each run. */
  @Override
  public @Nullable String version() {
    return table.metadata().file();
  }

  @Override
  public Column[] columns() {
    return columns.get().clone();
  }

  @Override
  public Transform[] partitioning() {
    return TableDescription.partitioning(table.metadata(), table.schema());
  }

  @Override
  public Map<String, String> properties() {
    return TableDescription.properties(table.metadata());
  }

  @Override
  public Constraint[] constraints() {
    return TableDescription.constraints(table.metadata());
  }

  @Override
  public Set<TableCapability> capabilities() {
    return CAPABILITIES;
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    return MetadataColumns.of(table);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return new SeracScanBuilder(table, options)
        .streamedBy(() -> new TableStream(table, options, false));
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    LoadedTable target =
        ReadOptions.BRANCH
            .find(info.options())
            .map(name -> table.pinnedAt(Pin.ofRef(table.metadata(), name)))
            .orElse(table);
    return SeracWriteBuilder.of(target, sqlName, info);
  }

  @Override
  public RowLevelOperationBuilder newRowLevelOperationBuilder(RowLevelOperationInfo info) {
    return () -> new RowChange(guardedFor(info.command()), info);
  }

  /** The table, with the commit that a row-level statement needs. */
  public final LoadedTable guardedFor(RowLevelOperation.Command command) {
    return rerun.guard(
        command == RowLevelOperation.Command.DELETE ? table : UniqueKeys.guard(table));
  }

  @Override
  public boolean canDeleteWhere(Predicate[] predicates) {
    return WholeFileDelete.of(table, predicates).isPossible();
  }

  @Override
  public void deleteWhere(Predicate[] predicates) {
    WholeFileDelete.of(rerun.guard(table), predicates).commit();
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof SeracTable that && identity().equals(that.identity());
  }

  @Override
  public final int hashCode() {
    return identity().hashCode();
  }

  /** Equal for tables that Spark may take for each other. */
  Object identity() {
    return Arrays.asList(
        name(),
        id(),
        table.metadata().file(),
        table.snapshotId(),
        table.pin().branch(),
        table.schema().id());
  }

  @Override
  public String toString() {
    return name();
  }
}
