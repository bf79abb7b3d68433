package io.serac.spark.extensions;

import io.serac.spark.rowlevel.RowChange;
import io.serac.spark.table.InsertOnlyTarget;
import io.serac.spark.table.SeracTable;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.catalyst.plans.logical.WriteDelta;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.jspecify.annotations.Nullable;

/**
 * Hands a DELETE, UPDATE or MERGE its own analyzed plan, in case it must run again. Names are not
 * resolved anew, so the second run means what the first did. It changes no plan.
 */
final class RerunStatements extends Rule<LogicalPlan> {
  private final SparkSession session;

  RerunStatements(SparkSession session) {
    this.session = session;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    LogicalPlan root = plan instanceof WithCTE definitions ? definitions.plan() : plan;
    DataSourceV2Relation appended = Plans.appendedTo(root).orElse(null);
    if (root instanceof WriteDelta write
        && write.originalTable() instanceof DataSourceV2Relation target
        && target.table() instanceof SeracTable stale) {
      arm(
          plan,
          root,
          target,
          fresh -> {
            RowChange change = Plans.ourChange(write).orElseThrow();
            change.restartOn(fresh.guardedFor(change.command()));
            return Plans.replacing(write, target, Plans.replacing(target, stale, fresh));
          });
    } else if (appended != null && appended.table() instanceof InsertOnlyTarget stale) {
      arm(plan, root, appended, fresh -> Plans.retargeted(root, stale, stale.at(fresh.loaded())));
    }
    return plan;
  }

  private void arm(
      LogicalPlan plan,
      LogicalPlan root,
      DataSourceV2Relation target,
      Function<SeracTable, LogicalPlan> retarget) {
    SeracTable stale = (SeracTable) target.table();
    stale
        .rerun()
        .with(
            () -> {
              if (!(reload(target) instanceof SeracTable fresh)
                  || !stale.loaded().hasDefinitionOf(fresh.loaded())) {
                return false;
              }
              LogicalPlan write = retarget.apply(fresh);
              LogicalPlan again =
                  plan instanceof WithCTE ? Plans.replacing(plan, root, write) : write;
              again.setAnalyzed();
              session
                  .sessionState()
                  .executePlan(again, CommandExecutionMode.ALL())
                  .assertCommandExecuted();
              return true;
            });
  }

  private static @Nullable Table reload(DataSourceV2Relation target) {
    try {
      return target.catalog().isEmpty()
          ? null
          : ((TableCatalog) target.catalog().get()).loadTable(target.identifier().get());
    } catch (NoSuchTableException e) {
      return null;
    }
  }
}
