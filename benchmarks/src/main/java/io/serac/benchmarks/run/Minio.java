package io.serac.benchmarks.run;

import java.util.Map;
import java.util.UUID;

/** The server that {@code .ci/with-servers} starts. Every engine reaches it through S3A. */
public final class Minio {
  private static final String PORT = "SERAC_MINIO_PORT";

  private Minio() {}

  public static boolean isUp() {
    return System.getenv(PORT) != null;
  }

  static String newFolder() {
    return "s3a://lake/" + UUID.randomUUID();
  }

  static Map<String, String> sparkSettings() {
    if (!isUp()) {
      return Map.of();
    }
    return Map.of(
        "spark.hadoop.fs.s3a.endpoint", "http://127.0.0.1:" + System.getenv(PORT),
        "spark.hadoop.fs.s3a.endpoint.region", "us-east-1",
        "spark.hadoop.fs.s3a.path.style.access", "true",
        "spark.hadoop.fs.s3a.aws.credentials.provider",
            "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "spark.hadoop.fs.s3a.access.key", "serac-user",
        "spark.hadoop.fs.s3a.secret.key", "serac-password");
  }
}
