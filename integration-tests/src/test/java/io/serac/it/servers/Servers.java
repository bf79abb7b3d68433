package io.serac.it.servers;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.UUID;

/** What {@code .ci/with-servers} has started. A test that uses it carries {@link #TAG}. */
public final class Servers {
  /** Set by the Maven profile {@code servers}. */
  public static final boolean ARE_UP = Boolean.getBoolean("serac.servers");

  public static final String TAG = "servers";
  public static final String ACCESS_KEY = "serac-user";
  public static final String SECRET_KEY = "serac-password";
  public static final String REGION = "us-east-1";
  public static final String POSTGRES_USER = "serac";

  private Servers() {}

  public static int minioPort() {
    return Integer.parseInt(variable("SERAC_MINIO_PORT"));
  }

  /** A fresh folder in MinIO's one bucket. */
  public static String newS3Folder() {
    return "s3://lake/" + UUID.randomUUID();
  }

  /** The catalog options that reach MinIO, or a proxy before it, on this port. */
  public static Map<String, String> s3Options(int port) {
    return Map.of(
        "s3.endpoint", "http://127.0.0.1:" + port,
        "s3.path-style-access", "true",
        "client.region", REGION,
        "s3.access-key-id", ACCESS_KEY,
        "s3.secret-access-key", SECRET_KEY);
  }

  /** A fresh database in PostgreSQL, as {@code host:port/name}. */
  public static String newDatabase() {
    String server = "127.0.0.1:" + variable("SERAC_POSTGRES_PORT");
    String name = "db_" + UUID.randomUUID().toString().replace("-", "");
    try (Connection connection =
            DriverManager.getConnection(
                "jdbc:postgresql://" + server + "/postgres", POSTGRES_USER, "");
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE " + name);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return server + "/" + name;
  }

  /** A Python that has PyIceberg. */
  public static String python() {
    return variable("SERAC_PYTHON");
  }

  /** A distribution of Spark, with its scripts. */
  public static Path sparkHome() {
    return Path.of(variable("SERAC_SPARK_HOME"));
  }

  private static String variable(String name) {
    return requireNonNull(
        System.getenv(name), name + " is not set. Run Maven through .ci/with-servers.");
  }
}
