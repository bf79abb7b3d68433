package io.serac.spark.testing;

import com.google.common.base.Suppliers;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** One Spark for the whole test run. As an extension, it passes each test a fresh session on it. */
public final class SharedSpark implements ParameterResolver {
  private static final Supplier<SparkSession> ROOT = Suppliers.memoize(SharedSpark::start);

  /** A session with settings, catalogs and views of its own, active on the calling thread. */
  public static SparkSession newSession() {
    SparkSession session = ROOT.get().newSession();
    SparkSession.setActiveSession(session);
    return session;
  }

  private static SparkSession start() {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.shuffle.partitions", 2)
        .config("spark.sql.leafNodeDefaultParallelism", 1)
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.warehouse.dir", Path.of("target/spark-warehouse").toUri().toString())
        .getOrCreate();
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == SparkSession.class;
  }

  @Override
  public SparkSession resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return newSession();
  }
}
