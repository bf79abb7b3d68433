package io.serac.spark.extensions;

import io.serac.spark.extensions.statement.Targets;
import java.util.concurrent.Callable;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParameterContext;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkSqlParser;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;

/**
 * Parses our statements, and hands all other text to the next parser. It extends Spark's so as to
 * inherit the methods that later releases add; a dynamic proxy would wrap undeclared exceptions.
 */
final class SeracParser extends SparkSqlParser {
  private final AlterTableParser ours;
  private final ClaimStatements claims;
  private final HintRules hintRules;
  private final ParserInterface delegate;

  SeracParser(SparkSession spark, ParserInterface delegate) {
    this.ours = new AlterTableParser(new Targets(spark));
    this.claims = ClaimStatements.parsedBySpark(spark);
    this.hintRules = new HintRules(spark);
    this.delegate = delegate;
  }

  @Override
  public LogicalPlan parsePlan(String sql) {
    return plan(sql, () -> delegate.parsePlan(sql));
  }

  @Override
  public LogicalPlan parsePlanWithParameters(String sql, ParameterContext parameters) {
    return plan(sql, () -> delegate.parsePlanWithParameters(sql, parameters));
  }

  private LogicalPlan plan(String sql, Callable<LogicalPlan> next) {
    hintRules.restore();
    return ours.parse(sql).orElseGet(() -> claims.apply(forward(next)));
  }

  @Override
  public LogicalPlan parseQuery(String sql) {
    return forward(() -> delegate.parseQuery(sql));
  }

  @Override
  public Expression parseExpression(String sql) {
    return forward(() -> delegate.parseExpression(sql));
  }

  @Override
  public TableIdentifier parseTableIdentifier(String sql) {
    return forward(() -> delegate.parseTableIdentifier(sql));
  }

  @Override
  public FunctionIdentifier parseFunctionIdentifier(String sql) {
    return forward(() -> delegate.parseFunctionIdentifier(sql));
  }

  @Override
  public Seq<String> parseMultipartIdentifier(String sql) {
    return forward(() -> delegate.parseMultipartIdentifier(sql));
  }

  @Override
  public StructType parseRoutineParam(String sql) {
    return forward(() -> delegate.parseRoutineParam(sql));
  }

  @Override
  public StructType parseTableSchema(String sql) {
    return forward(() -> delegate.parseTableSchema(sql));
  }

  @Override
  public DataType parseDataType(String sql) {
    return forward(() -> delegate.parseDataType(sql));
  }

  /** Lets Spark's checked exceptions pass as they are, as they do in Scala. */
  @SuppressWarnings("unchecked")
  private static <T, E extends Exception> T forward(Callable<T> call) throws E {
    try {
      return call.call();
    } catch (Exception e) {
      throw (E) e;
    }
  }
}
