package io.serac.spark.extensions;

import io.serac.spark.compat.SparkVersions;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** The value of {@code spark.sql.extensions}. It leaves other catalogs' tables alone. */
public final class SeracExtensions extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    SparkVersions.checkRunning();
    extensions.injectParser(SeracParser::new);
    HintRules.OURS.forEach(rule -> extensions.injectHintResolutionRule(rule::apply));
    extensions.injectResolutionRule(HintRules::new);
    extensions.injectResolutionRule(ClaimStatements::parsedByIceberg);
    extensions.injectPostHocResolutionRule(TrackMergeReads::new);
    extensions.injectPostHocResolutionRule(session -> new ExemptDeletesFromChecks());
    // These see the plan when it is wholly analyzed, and not yet optimized.
    extensions.injectPlanNormalizationRule(RerunStatements::new);
    return BoxedUnit.UNIT;
  }
}
