package io.serac.it.lake;

import com.google.common.base.Suppliers;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * One Spark with Hive support and both engines' extensions. Each test finds a new session of it
 * active.
 */
public final class SharedSpark implements BeforeEachCallback {
  /** Set by the Maven profile {@code long}. */
  public static final boolean LONG_RUN = Boolean.getBoolean("serac.long");

  /** Set by the Maven profile {@code compatibility}: Iceberg's runtime fits only one Spark. */
  public static final boolean WITHOUT_ICEBERG = System.getProperty("serac.spark") != null;

  private static final Supplier<SparkSession> ROOT = Suppliers.memoize(SharedSpark::start);

  @Override
  public void beforeEach(ExtensionContext context) {
    SparkSession session = ROOT.get().newSession();
    // Compiling and replanning cost far more than tiny queries do. The seed is stable, so a test
    // gets the same plans on each run.
    if (!LONG_RUN && context.getDisplayName().hashCode() % 4 != 0) {
      session.conf().set("spark.sql.adaptive.enabled", false);
      session.conf().set("spark.sql.codegen.wholeStage", false);
      session.conf().set("spark.sql.codegen.factoryMode", "NO_CODEGEN");
    }
    SparkSession.setActiveSession(session);
  }

  private static SparkSession start() {
    // Several processes run tests at once.
    Path own = Path.of("target", "spark-" + ProcessHandle.current().pid()).toAbsolutePath();
    System.setProperty("derby.stream.error.file", own + "-derby.log");
    System.setProperty("derby.locks.deadlockTimeout", "1");
    return SparkSession.builder()
        .master("local[2]")
        .enableHiveSupport()
        .config("spark.hadoop.javax.jdo.option.ConnectionURL", "jdbc:derby:memory:hive;create=true")
        .config("spark.hadoop.hive.exec.scratchdir", own.resolve("hive").toString())
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.hadoop.fs.file.impl", QuickLocalFiles.class.getName())
        .config(
            "spark.sql.extensions",
            (WITHOUT_ICEBERG
                    ? ""
                    : "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions,")
                + "io.serac.spark.extensions.SeracExtensions")
        .config("spark.serac.mergePruning.minTargetRows", 0)
        .config("spark.sql.artifact.isolation.enabled", false)
        .config("spark.sql.leafNodeDefaultParallelism", 1)
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.shuffle.partitions", 2)
        .config("spark.sql.ui.explainMode", "simple")
        .config("spark.sql.warehouse.dir", own.resolve("warehouse").toUri().toString())
        .getOrCreate();
  }
}
