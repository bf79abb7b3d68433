package io.serac.it.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.it.lake.SharedSpark;
import io.serac.it.servers.IcebergTables;
import io.serac.it.servers.Servers;
import io.serac.it.servers.Session;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Tables in MinIO, which Spark reaches only with keys that open one folder for a few seconds. */
@Tag(Servers.TAG)
@ExtendWith(SharedSpark.class)
class VendedCredentialsIT {
  private static final Duration LIFE = Duration.ofSeconds(4);
  private static final String RENEW = "GET .*/credentials";

  private final String minio = "127.0.0.1:" + Servers.minioPort();
  @TempDir Path folder;

  @Test
  void eachTableUsesAndRenewsItsOwnKey() throws Exception {
    Configuration root = new Configuration();
    IcebergTables.hadoopSettings().forEach(root::set);
    Session session = Session.active();
    String warehouse = Servers.newS3Folder();
    try (RestServer server = new RestServer(folder, Map.of("warehouse", warehouse), root)) {
      vendKeys(server);
      // The catalog's own key is a wrong one, so that no path falls back on it unnoticed.
      session.addSerac(
          "ours",
          Map.of(
              "type",
              "rest",
              "uri",
              server.uri(),
              "s3.access-key-id",
              "none",
              "s3.secret-access-key",
              "none"));
      session.run(
          "CREATE NAMESPACE ours.db",
          "USE ours.db",
          "CREATE TABLE a AS SELECT 1 id, 'a' v",
          "CREATE TABLE b (id INT, w STRING)",
          "INSERT INTO b SELECT id, 'b' FROM a");

      var join = SparkSession.active().sql("SELECT v, w FROM a JOIN b USING (id)");
      join.queryExecution().executedPlan();
      int renewals = server.calls(RENEW).size();
      Thread.sleep(LIFE.plusSeconds(1).toMillis());
      assertThat(join.collectAsList().toString()).isEqualTo("[[a,b]]");
      assertThat(server.calls(RENEW).stream().skip(renewals).map(Call::line))
          .anyMatch(line -> line.contains("/a/"))
          .anyMatch(line -> line.contains("/b/"));
      assertThat(session.rows("SELECT record_count FROM db.b.files")).containsExactly("1");

      session.run(
          "ALTER TABLE a SET TBLPROPERTIES ('write.data.path' = '"
              + locationOf(server, "b")
              + "/data')");
      assertThatThrownBy(() -> session.run("INSERT INTO a VALUES (2, 'x')"))
          .hasStackTraceContaining("[SERAC_ACCESS_DENIED]");

      String metadata =
          ((org.apache.iceberg.BaseTable) server.behind().loadTable(TableIdentifier.of("db", "b")))
              .operations()
              .current()
              .metadataFileLocation();
      var files = server.behind().loadTable(TableIdentifier.of("db", "b")).io();
      session.run("DROP TABLE b PURGE");
      assertThat(files.newInputFile(metadata).exists()).isFalse();
    }
  }

  private void vendKeys(RestServer server) {
    Map<String, String> store =
        Map.of(
            "s3.endpoint",
            "http://" + minio,
            "s3.path-style-access",
            "true",
            "client.region",
            Servers.REGION);
    List<String> endpoints =
        Stream.of(
                "POST namespaces",
                "GET N",
                "POST N/tables",
                "GET N/tables/{table}",
                "POST N/tables/{table}",
                "DELETE N/tables/{table}",
                "GET N/tables/{table}/credentials")
            .map(
                endpoint ->
                    endpoint
                        .replace(" N", " namespaces/{namespace}")
                        .replace(" ", " /v1/{prefix}/"))
            .toList();
    server.always(
        "GET /v1/config",
        (call, behind) -> Answer.of(Map.of("defaults", store, "endpoints", endpoints)));
    server.always(
        RENEW,
        (call, behind) -> {
          String name = call.line().replaceFirst(".*/(\\w+)/credentials", "$1");
          return server.behind().tableExists(TableIdentifier.of("db", name))
              ? Answer.of(keyFor(locationOf(server, name)))
              : Answer.error(404, "staged");
        });
    server.always(
        "GET .*/tables/\\w+|POST .*/tables",
        (call, behind) -> {
          Answer answer = behind.get();
          return answer.status() == 200
              ? answer.with(keyFor(between(answer.body(), "\"location\":\"", "\"")))
              : answer;
        });
  }

  private static String locationOf(RestServer server, String table) {
    return server.behind().loadTable(TableIdentifier.of("db", table)).location();
  }

  /** MinIO's keys last at least 15 minutes, so it is their policy that ends them. */
  private Map<String, Object> keyFor(String location) {
    Instant expiry = Instant.now().plus(LIFE).truncatedTo(ChronoUnit.SECONDS);
    String policy =
        """
        {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": ["s3:GetObject", "s3:PutObject", "s3:DeleteObject"],
         "Resource": ["arn:aws:s3:::%s/*"], "Condition": {"DateLessThan": {"aws:CurrentTime": "%s"}}},
         {"Effect": "Allow", "Action": ["s3:ListBucket"], "Resource": ["arn:aws:s3:::lake"]}]}"""
            .formatted(location.replace("s3://", ""), expiry.plusSeconds(1));
    String issued =
        callSts("Action=AssumeRole&Version=2011-06-15&Policy=" + URLEncoder.encode(policy, UTF_8));
    Map<String, String> key =
        Map.of(
            "s3.access-key-id", between(issued, "<AccessKeyId>", "<"),
            "s3.secret-access-key", between(issued, "<SecretAccessKey>", "<"),
            "s3.session-token", between(issued, "<SessionToken>", "<"),
            "s3.session-token-expires-at-ms", "" + expiry.toEpochMilli());
    // The whole bucket as the prefix: only the table tells two keys apart.
    return Map.of("storage-credentials", List.of(Map.of("prefix", "s3://lake", "config", key)));
  }

  private String callSts(String form) {
    String now =
        DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'")
            .withZone(ZoneOffset.UTC)
            .format(Instant.now());
    String signature =
        new AwsSigner(Servers.ACCESS_KEY, Servers.SECRET_KEY, Servers.REGION, "sts")
            .authorization(
                "POST",
                "/",
                Map.of(),
                new TreeMap<>(Map.of("host", minio, "x-amz-date", now)),
                form);
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + minio + "/"))
            .version(HttpClient.Version.HTTP_1_1)
            .headers(
                "X-Amz-Date",
                now,
                "Authorization",
                signature,
                "Content-Type",
                "application/x-www-form-urlencoded")
            .POST(HttpRequest.BodyPublishers.ofString(form))
            .build();
    return HttpClient.newHttpClient()
        .sendAsync(request, HttpResponse.BodyHandlers.ofString())
        .join()
        .body();
  }

  private static String between(String text, String start, String end) {
    assertThat(text).contains(start);
    int from = text.indexOf(start) + start.length();
    return text.substring(from, text.indexOf(end, from));
  }
}
