package io.serac.spark.extensions;

import io.serac.core.commit.Isolation;
import io.serac.spark.rowlevel.RowChange;
import io.serac.spark.rowlevel.RowLevelProperties;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.table.SeracTable;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.logical.AppendData;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeRows;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.WriteDelta;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.connector.write.RowLevelOperation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/**
 * Tells a MERGE's commit which rows it depends on: those with its source's keys. Without this, a
 * serializable MERGE conflicts with any row that others add, and one that only inserts with none,
 * because Spark plans it as a plain append.
 */
final class TrackMergeReads extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    LogicalPlan deltas = Plans.rewrite(plan, WriteDelta.class, TrackMergeReads::trackDelta);
    return Plans.rewrite(deltas, AppendData.class, TrackMergeReads::trackInsertOnly);
  }

  private static LogicalPlan trackDelta(WriteDelta write) {
    Optional<RowChange> change =
        Plans.ourChange(write).filter(ours -> ours.command() == RowLevelOperation.Command.MERGE);
    if (change.isEmpty() || !isSerializable(change.get().table())) {
      return write;
    }
    return rewriteJoin(
        write,
        join -> {
          Optional<JoinKeys> keys = JoinKeys.of(join, join.left(), change.get().table().schema());
          keys.ifPresent(found -> change.get().readsOnly(found.seen()));
          return keys.map(found -> Plans.withChildren(join, join.left(), found.watch(join.right())))
              .orElse(join);
        });
  }

  private static LogicalPlan trackInsertOnly(AppendData append) {
    if (!(append.table() instanceof DataSourceV2Relation target
            && target.table() instanceof SeracTable table)
        || !isSerializable(table.loaded())) {
      return append;
    }
    return rewriteJoin(
        append,
        join -> {
          // An INSERT that reads its own table reads it under other attribute ids.
          if (!join.joinType().equals(LeftAnti$.MODULE$)
              || !join.right().outputSet().equals(target.outputSet())) {
            return join;
          }
          Optional<JoinKeys> keys = JoinKeys.of(join, join.right(), table.loaded().schema());
          table.insertsOnlyWhereAbsent(keys.map(JoinKeys::seen).orElse(null));
          return keys.map(found -> Plans.withChildren(join, found.watch(join.left()), join.right()))
              .orElse(join);
        });
  }

  private static boolean isSerializable(LoadedTable table) {
    return RowLevelProperties.MERGE.isolationOf(table) == Isolation.SERIALIZABLE;
  }

  /** Finds the join of source and target below a write, past casts and constraint checks. */
  private static LogicalPlan rewriteJoin(LogicalPlan plan, Function<Join, LogicalPlan> rewrite) {
    if (plan instanceof Join join) {
      return rewrite.apply(join);
    }
    // WHEN NOT MATCHED BY SOURCE reads the rows of every key.
    boolean leadsToJoin =
        plan instanceof WriteDelta
            || plan instanceof AppendData
            || plan instanceof Project
            || plan instanceof Filter
            || (plan instanceof MergeRows merge
                && merge.notMatchedBySourceInstructions().isEmpty());
    return leadsToJoin
        ? Plans.withChildren(plan, rewriteJoin(plan.children().head(), rewrite))
        : plan;
  }
}
