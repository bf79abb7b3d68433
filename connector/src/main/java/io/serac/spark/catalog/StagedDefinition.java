package io.serac.spark.catalog;

import io.serac.core.commit.Operation;
import io.serac.core.define.DefineTable;
import io.serac.core.metadata.TableMetadata;
import io.serac.spark.source.AuditSession;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.table.SeracTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;

/** A table that is being created or replaced. Its definition and first rows commit together. */
final class StagedDefinition extends SeracTable implements StagedTable {
  private final NamedTable table;
  private final DefineTable fromQuery;
  private final Supplier<DefineTable> declared;
  private final List<Operation> writes;
  private boolean isFromQuery;
  private boolean mayBeCommitted;

  /**
   * Spark stages both kinds of statement alike; only a write shows that a query gave the columns.
   *
   * @param declared the definition if the user listed the columns, with the same ids
   */
  StagedDefinition(NamedTable table, DefineTable fromQuery, Supplier<DefineTable> declared) {
    this(table, fromQuery, declared, new ArrayList<>());
  }

  private StagedDefinition(
      NamedTable table,
      DefineTable fromQuery,
      Supplier<DefineTable> declared,
      List<Operation> writes) {
    super(deferring(table, fromQuery.preview(), writes));
    this.table = table;
    this.fromQuery = fromQuery;
    this.declared = declared;
    this.writes = writes;
  }

  private static LoadedTable deferring(
      NamedTable table, TableMetadata preview, List<Operation> writes) {
    return new LoadedTable(
        table.name(),
        preview,
        AuditSession.active().pin(preview),
        table.storage(),
        write -> {
          writes.add(write);
          return preview;
        });
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    isFromQuery = true;
    return super.newWriteBuilder(info);
  }

  /** From Spark 4.2, two of this class's interfaces give a default for it. */
  @Override
  public CustomTaskMetric[] reportDriverMetrics() {
    return new CustomTaskMetric[0];
  }

  @Override
  public void commitStagedChanges() {
    Operation definition = isFromQuery ? fromQuery : declared.get();
    mayBeCommitted = true;
    try {
      table.commit(fromQuery.seen(), writes.stream().reduce(definition, Operation::andThen));
    } catch (RuntimeException e) {
      mayBeCommitted = LoadedTable.Committer.mayHaveCommitted(e);
      throw e;
    }
  }

  @Override
  public void abortStagedChanges() {
    if (!mayBeCommitted) {
      writes.forEach(write -> write.discard(table.storage()));
    }
  }
}
