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
    // The parser sees a script only as a whole, before a name in it can be looked up.
    extensions.injectHintResolutionRule(ClaimStatements::parsedBySpark);
    extensions.injectResolutionRule(ClaimStatements::parsedByIceberg);
    // Hint rules are the only ones that run before Spark checks a write's columns.
    extensions.injectHintResolutionRule(MergeWrittenSchema::new);
    extensions.injectPostHocResolutionRule(TrackMergeReads::new);
    extensions.injectPostHocResolutionRule(session -> new ExemptDeletesFromChecks());
    // These see the plan when it is wholly analyzed, and not yet optimized.
    extensions.injectPlanNormalizationRule(RerunStatements::new);
    return BoxedUnit.UNIT;
  }
}
