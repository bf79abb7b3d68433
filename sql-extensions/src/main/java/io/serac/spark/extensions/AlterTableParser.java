package io.serac.spark.extensions;

import io.serac.spark.extensions.grammar.SeracSqlParser.StatementContext;
import io.serac.spark.extensions.statement.TableStatements;
import io.serac.spark.extensions.statement.Target;
import io.serac.spark.extensions.statement.Targets;
import java.util.Optional;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.ExplainMode;
import org.apache.spark.sql.execution.command.ExplainCommand;
import org.apache.spark.sql.internal.VariableSubstitution;

/** Plans the extended forms of ALTER TABLE. */
record AlterTableParser(Targets targets) {
  /** Empty unless this is such a statement, on one of our tables. */
  Optional<LogicalPlan> parse(String sql) {
    String text = sql.contains("${") ? new VariableSubstitution().substitute(sql) : sql;
    return AlterTableText.recognise(text)
        .flatMap(
            found -> targets.table(found.table()).map(target -> plan(target, found.statement())));
  }

  private static LogicalPlan plan(Target target, StatementContext statement) {
    LogicalPlan plan = TableStatements.alter(target, new Actions().visit(statement.action()));
    Token mode = statement.subject().detail;
    return statement.subject().EXPLAIN() == null
        ? plan
        : new ExplainCommand(
            plan, ExplainMode.fromString(mode == null ? "simple" : mode.getText()));
  }
}
