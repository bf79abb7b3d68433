package io.serac.spark.extensions;

import io.serac.spark.rowlevel.MergeKeys;
import io.serac.spark.rowlevel.SourceKeys;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;

/**
 * The query that reads only the keys of a MERGE's source.
 *
 * @param statement the whole statement, whose WITH clause the source may refer to
 */
record KeyPreview(SparkSession session, LogicalPlan statement, LogicalPlan source, JoinKeys keys)
    implements MergeKeys.Preview {
  @Override
  public Optional<SourceKeys> read(long maxInputBytes) {
    if (!withDefinitions(source).deterministic()) {
      return Optional.empty();
    }
    SourceKeys seen = SourceKeys.withValues(keys.columns(), keys.holdsCompositeKey());
    session.sparkContext().register(seen);
    LogicalPlan noColumns = new Project(Plans.seq(List.of()), keys.watch(source, seen));
    QueryExecution query =
        session.sessionState().executePlan(withDefinitions(noColumns), CommandExecutionMode.SKIP());
    double inputBytes =
        Plans.list(query.optimizedPlan().collectLeaves()).stream()
            .mapToDouble(leaf -> leaf.stats().sizeInBytes().toDouble())
            .sum();
    if (inputBytes > maxInputBytes) {
      return Optional.empty();
    }
    SQLExecution.withNewExecutionId(
        query, scala.Option.apply("merge keys"), () -> query.toRdd().count());
    return Optional.of(seen);
  }

  private LogicalPlan withDefinitions(LogicalPlan query) {
    return statement instanceof WithCTE definitions
        ? Plans.replacing(definitions, definitions.plan(), query)
        : query;
  }
}
