package io.serac.it.race;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;

/** A statement that has chosen its snapshot and files, and commits when it is released. */
public record HeldStatement(QueryExecution query, SparkPlan planned) {
  public static HeldStatement of(String sql) throws Exception {
    var state = SparkSession.active().sessionState();
    QueryExecution query =
        state.executePlan(state.sqlParser().parsePlan(sql), CommandExecutionMode.SKIP());
    return new HeldStatement(query, query.executedPlan());
  }

  public InternalRow[] release() {
    return SQLExecution.withNewExecutionId(query, scala.Option.empty(), planned::executeCollect);
  }
}
