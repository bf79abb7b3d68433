package io.serac.spark.extensions;

import com.google.common.collect.Lists;
import java.lang.reflect.Field;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.Analyzer;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * With Hive support, Spark 4.1.2 builds its analyzer without the injected hint rules. This puts
 * ours in. That counts from the next analysis on, so it is done when SQL is parsed and, as a rule,
 * when any DataFrame is analyzed: one or the other comes before each write.
 */
final class HintRules extends Rule<LogicalPlan> {
  /** Hint rules are the only ones that run before Spark looks a name up, or checks a write. */
  static final List<Function<SparkSession, Rule<LogicalPlan>>> OURS =
      List.of(
          // The parser sees a script only as a whole, before a name in it can be looked up.
          ClaimStatements::parsedBySpark, MergeWrittenSchema::new);

  private final SparkSession session;

  HintRules(SparkSession session) {
    this.session = session;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    restore();
    return plan;
  }

  void restore() {
    Analyzer analyzer = session.sessionState().analyzer();
    if (analyzer.hintResolutionRules().nonEmpty()) {
      return;
    }
    try {
      Field rules = Analyzer.class.getDeclaredField("hintResolutionRules");
      rules.setAccessible(true);
      rules.set(analyzer, Plans.seq(Lists.transform(OURS, rule -> rule.apply(session))));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This Spark version's analyzer takes no hint rules", e);
    }
  }
}
