package io.serac.spark.compat;

import io.serac.core.error.ErrorCode;
import java.util.List;

/** The versions of Spark that the jar runs on. This class must load on any other too. */
public final class SparkVersions {
  private static final List<String> SUPPORTED = List.of("4.1", "4.2", "4.3");

  private SparkVersions() {}

  /** Each class that users name calls this first, before it can meet a linkage error. */
  public static void checkRunning() {
    check(org.apache.spark.package$.MODULE$.SPARK_VERSION());
  }

  static void check(String version) {
    if (SUPPORTED.stream().noneMatch(minor -> version.startsWith(minor + "."))) {
      throw ErrorCode.UNSUPPORTED_SPARK_VERSION.error(
          "This is Spark %s. Run this release of Serac on one of Spark %s.",
          version, String.join(", ", SUPPORTED));
    }
  }
}
