package io.serac.spark.extensions;

import io.serac.core.define.SchemaMerge;
import io.serac.core.metadata.Pin;
import io.serac.core.metadata.TableMetadata;
import io.serac.spark.convert.TableTypes;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.table.SeracTable;
import io.serac.spark.write.WriteOptions;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.EliminateSubqueryAliases;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.logical.AppendData;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OverwriteByExpression;
import org.apache.spark.sql.catalyst.plans.logical.OverwritePartitionsDynamic;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.jdk.javaapi.CollectionConverters;

/**
 * The write option {@code mergeSchema}. Before Spark matches a write's columns to its table's, this
 * hands it a table that already has them; they are committed with the rows, or not at all.
 */
final class MergeWrittenSchema extends Rule<LogicalPlan> {
  private final SparkSession session;

  MergeWrittenSchema(SparkSession session) {
    this.session = session;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (plan instanceof InsertIntoStatement insert && insert.byName()) {
      return merge(plan, insert.table(), insert.query(), Map.of());
    } else if (plan instanceof V2WriteCommand write && write.isByName()) {
      return merge(plan, (LogicalPlan) write.table(), write.query(), optionsOf(write));
    }
    return plan;
  }

  private static Map<String, String> optionsOf(V2WriteCommand write) {
    if (write instanceof AppendData append) {
      return CollectionConverters.asJava(append.writeOptions());
    } else if (write instanceof OverwriteByExpression overwrite) {
      return CollectionConverters.asJava(overwrite.writeOptions());
    }
    return write instanceof OverwritePartitionsDynamic dynamic
        ? CollectionConverters.asJava(dynamic.writeOptions())
        : Map.of();
  }

  private LogicalPlan merge(
      LogicalPlan write, LogicalPlan target, LogicalPlan query, Map<String, String> given) {
    Map<String, String> options = new HashMap<>(given);
    if (target instanceof UnresolvedRelation named) {
      options.putAll(named.options().asCaseSensitiveMap());
    }
    if (!WriteOptions.mergesSchema(new CaseInsensitiveStringMap(options))
        || !(analyze(target) instanceof DataSourceV2Relation relation
            && relation.table() instanceof SeracTable table)) {
      return write;
    }
    LogicalPlan rows = analyze(query);
    if (!rows.resolved()) {
      return write; // Spark will say what is wrong with it
    }
    LoadedTable loaded = table.loaded();
    SchemaMerge merge =
        SchemaMerge.of(
            loaded.metadata(), TableTypes.fromSpark(rows.schema()), conf().caseSensitiveAnalysis());
    TableMetadata merged = merge.preview();
    if (merged.schema().equals(loaded.schema())) {
      return write;
    }
    SeracTable wider =
        new SeracTable(
            new LoadedTable(
                loaded.name(),
                merged,
                new Pin(merged.schema(), loaded.pin().snapshot(), loaded.writableBranch()),
                loaded.storage(),
                change -> loaded.committer().commit(merge.andThen(change)),
                loaded.caretaker()));
    Object columns =
        DataSourceV2Relation.create(wider, relation.catalog(), relation.identifier()).output();
    return Plans.replacing(
        write,
        target,
        Plans.replacing(Plans.replacing(relation, table, wider), relation.output(), columns));
  }

  private LogicalPlan analyze(LogicalPlan plan) {
    return EliminateSubqueryAliases.apply(session.sessionState().analyzer().execute(plan));
  }
}
