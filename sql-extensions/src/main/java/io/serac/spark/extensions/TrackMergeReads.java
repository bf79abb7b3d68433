package io.serac.spark.extensions;

import static java.util.Objects.requireNonNull;

import io.serac.spark.rowlevel.MergeKeys;
import io.serac.spark.rowlevel.RowChange;
import io.serac.spark.rowlevel.SourceKeys;
import io.serac.spark.table.InsertOnlyTarget;
import io.serac.spark.table.SeracTable;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeRows;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.plans.logical.WriteDelta;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.connector.write.RowLevelOperation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/**
 * Tells a MERGE which rows it depends on: those with its source's keys. It then reads only those.
 * Without this, a serializable MERGE conflicts with any row that others add, and one that only
 * inserts with none, because Spark plans it as a plain append.
 */
final class TrackMergeReads extends Rule<LogicalPlan> {
  private final SparkSession session;

  TrackMergeReads(SparkSession session) {
    this.session = session;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    LogicalPlan deltas = Plans.rewrite(plan, WriteDelta.class, write -> trackDelta(plan, write));
    return Plans.rewrite(deltas, LogicalPlan.class, node -> trackInsertOnly(plan, node));
  }

  private LogicalPlan trackDelta(LogicalPlan statement, WriteDelta write) {
    Optional<RowChange> change =
        Plans.ourChange(write).filter(ours -> ours.command() == RowLevelOperation.Command.MERGE);
    if (change.isEmpty()) {
      return write;
    }
    return rewriteJoin(
        Plans.withoutGroupFilter(write),
        join -> {
          Optional<JoinKeys> terms = JoinKeys.of(join, join.left(), change.get().table().schema());
          if (terms.isEmpty()) {
            return join;
          }
          MergeKeys keys = keysOf(statement, join.right(), terms.get());
          change.get().readsOnly(keys);
          return Plans.withChildren(
              join, join.left(), terms.get().watch(join.right(), keys.noted()));
        });
  }

  private LogicalPlan trackInsertOnly(LogicalPlan statement, LogicalPlan append) {
    DataSourceV2Relation target = Plans.appendedTo(append).orElse(null);
    if (target == null || !(target.table() instanceof SeracTable table)) {
      return append;
    }
    AtomicReference<LogicalPlan> ownTarget = new AtomicReference<>(target);
    LogicalPlan tracked =
        rewriteJoin(
            append,
            join -> {
              // An INSERT that reads its own table reads it under other attribute ids.
              if (!join.joinType().equals(LeftAnti$.MODULE$)
                  || !join.right().outputSet().equals(target.outputSet())) {
                return join;
              }
              Optional<JoinKeys> terms = JoinKeys.of(join, join.right(), table.loaded().schema());
              MergeKeys keys =
                  terms.map(found -> keysOf(statement, join.left(), found)).orElse(null);
              // The source may read the same table object, and must not be pruned.
              LogicalPlan own =
                  Plans.replacing(target, table, new InsertOnlyTarget(table.loaded(), keys));
              ownTarget.set(own);
              return Plans.withChildren(
                  join,
                  keys == null ? join.left() : terms.orElseThrow().watch(join.left(), keys.noted()),
                  own);
            });
    return Plans.replacing(tracked, target, requireNonNull(ownTarget.get()));
  }

  private MergeKeys keysOf(LogicalPlan statement, LogicalPlan source, JoinKeys terms) {
    SourceKeys noted = new SourceKeys(terms.columns());
    session.sparkContext().register(noted);
    return new MergeKeys(noted, new KeyPreview(session, statement, source, terms));
  }

  /** Finds the join of source and target below a write, past casts and constraint checks. */
  private static LogicalPlan rewriteJoin(LogicalPlan plan, Function<Join, LogicalPlan> rewrite) {
    if (plan instanceof Join join) {
      return rewrite.apply(join);
    }
    // WHEN NOT MATCHED BY SOURCE reads the rows of every key.
    boolean leadsToJoin =
        plan instanceof V2WriteCommand
            || plan instanceof Project
            || plan instanceof Filter
            || (plan instanceof MergeRows merge
                && merge.notMatchedBySourceInstructions().isEmpty());
    return leadsToJoin
        ? Plans.withChildren(plan, rewriteJoin(plan.children().head(), rewrite))
        : plan;
  }
}
