package io.serac.spark.hive;

import com.google.common.base.Suppliers;
import com.google.common.cache.CacheBuilder;
import io.serac.core.catalog.Connections;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.thrift.TException;

/**
 * Sends requests to a metastore as the current Hadoop user. Hive's retrying client is not used,
 * since it would send a commit twice and report only the second answer.
 */
final class Metastore {
  private static final String URIS = "hive.metastore.uris";
  private static final String SOCKET_TIMEOUT = "hive.metastore.client.socket.timeout";
  private static final String SHARED_PREFIXES = "spark.sql.hive.metastore.sharedPrefixes";
  private static final String POOL = "datanucleus.connectionPoolingType";

  /** Derby settles deadlocks between requests only after twenty seconds. */
  private static final Object DERBY = new Object();

  interface Request<T> extends Connections.Use<IMetaStoreClient, T, TException> {}

  private final String uris;
  private final Supplier<HiveConf> configuration;

  /** A server that impersonates makes a new user for each session, so idle ones are forgotten. */
  private final Map<UserGroupInformation, Connections<IMetaStoreClient>> byUser =
      CacheBuilder.newBuilder()
          .expireAfterAccess(Duration.ofMinutes(10))
          .<UserGroupInformation, Connections<IMetaStoreClient>>build()
          .asMap();

  Metastore(Configuration hadoop, Optional<String> uri, Duration timeout) {
    uris = uri.orElse(hadoop.get(URIS, "")).strip();
    configuration = Suppliers.memoize(() -> configure(hadoop, uris, timeout));
  }

  /**
   * An embedded metastore has one database connection factory in a process, and replaces it under
   * its other users whenever a client's settings differ. So these are the settings that Spark uses.
   */
  private static HiveConf configure(Configuration hadoop, String uris, Duration timeout) {
    HiveConf hive = new HiveConf();
    hadoop.forEach(setting -> hive.set(setting.getKey(), setting.getValue()));
    hive.set(URIS, uris);
    hive.set(SOCKET_TIMEOUT, hadoop.get(SOCKET_TIMEOUT, timeout.toMillis() + "ms"));
    hive.set("hive.metastore.connect.retries", hadoop.get("hive.metastore.connect.retries", "1"));
    if (hive.get(POOL).equalsIgnoreCase("bonecp")) {
      hive.set(POOL, "DBCP");
    }
    if (uris.isEmpty() && databaseOf(hive).startsWith("jdbc:derby")) {
      checkDerbyIsShared(hive);
      hive.setBoolean("hive.metastore.schema.verification", false);
      hive.setBoolean("datanucleus.schema.autoCreateAll", true);
    }
    return hive;
  }

  /** Two copies of Derby cannot open one database, and ours could lock Spark's out. */
  private static void checkDerbyIsShared(HiveConf hive) {
    if (!hive.get("spark.sql.hive.metastore.jars", "builtin").equals("builtin")
        && isInProcess(databaseOf(hive))
        && !hive.get(SHARED_PREFIXES, "").contains("org.apache.derby")) {
      throw ErrorCode.INVALID_OPTION.error(
          "Spark loads its Hive client from jars of its own, and so keeps the embedded metastore to itself. Add org.apache.derby to %s, or use a metastore server.",
          SHARED_PREFIXES);
    }
  }

  private static boolean isInProcess(String database) {
    return database.matches("jdbc:derby:(?!//).*");
  }

  private static String databaseOf(HiveConf hive) {
    return hive.getVar(HiveConf.ConfVars.METASTORECONNECTURLKEY);
  }

  /** Such a metastore has no tables for locks, and no other process can open it. */
  boolean isEmbeddedDerby() {
    return uris.isEmpty() && isInProcess(databaseOf(configuration.get()));
  }

  /** Sends a request that is safe to repeat. */
  <T> T read(Request<T> request) {
    try {
      return connections().repeatable(client -> inTurn(request, client));
    } catch (TException e) {
      throw failure(ErrorCode.CATALOG_FAILURE, e);
    }
  }

  <T> T write(Request<T> request) {
    return write(request, ErrorCode.CATALOG_FAILURE);
  }

  /** Sends a request whose failure, unless the request handles it, leaves the outcome open. */
  <T> T commit(Request<T> request) {
    return write(request, ErrorCode.COMMIT_STATE_UNKNOWN);
  }

  private <T> T write(Request<T> request, ErrorCode code) {
    try {
      return connections().once(client -> inTurn(request, client));
    } catch (TException e) {
      throw failure(code, e);
    }
  }

  private <T> T inTurn(Request<T> request, IMetaStoreClient client) throws TException {
    if (!isEmbeddedDerby()) {
      return request.apply(client);
    }
    synchronized (DERBY) {
      return request.apply(client);
    }
  }

  SeracException failure(ErrorCode code, Exception cause) {
    String reason = cause.toString().lines().findFirst().orElse("");
    return code.error(
        cause,
        "The %s failed: %s. Check the metastore, and the catalog's uri and timeout-ms.",
        this,
        reason);
  }

  private Connections<IMetaStoreClient> connections() {
    return byUser.computeIfAbsent(
        user(), user -> new Connections<>(this::connect, IMetaStoreClient::close));
  }

  /** The client finds the user's Kerberos ticket or delegation token by itself. */
  private IMetaStoreClient connect() {
    HiveConf hive = configuration.get();
    try {
      UserGroupInformation.getLoginUser().checkTGTAndReloginFromKeytab();
      return new HiveMetaStoreClient(hive);
    } catch (MetaException | IOException | RuntimeException e) {
      throw failure(ErrorCode.CATALOG_FAILURE, e);
    }
  }

  static UserGroupInformation user() {
    try {
      return UserGroupInformation.getCurrentUser();
    } catch (IOException e) {
      throw ErrorCode.ACCESS_DENIED.error(
          e, "Hadoop cannot log the user in. Check the Kerberos ticket or keytab.");
    }
  }

  @Override
  public String toString() {
    return uris.isEmpty() ? "embedded Hive metastore" : "Hive metastore at " + uris;
  }
}
