package io.serac.it.rest;

import static io.serac.it.rest.BareClient.COMMIT;
import static io.serac.it.rest.BareClient.DB;
import static io.serac.it.rest.BareClient.LOAD;
import static io.serac.it.rest.BareClient.T;
import static io.serac.it.rest.BareClient.failure;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import io.serac.core.catalog.Catalog;
import io.serac.core.catalog.StorageAccess;
import io.serac.core.catalog.TableName;
import io.serac.core.catalog.TablePointer;
import io.serac.core.define.DefineTable;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.storage.StorageKey;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How Serac proves who it is, and what it does with the keys that it is given. */
class RestCredentialsIT {
  private static final String TOKENS = "POST .*/tokens";
  private static final String CATALOG = "(?!.*/tokens).*";
  private static final String SECRET = "hunter2+/=";

  @TempDir Path folder;
  private RestServer server;
  private final AtomicInteger issued = new AtomicInteger();

  @BeforeEach
  void start() throws IOException {
    server = new RestServer(folder);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  /** Only the latest token is good. */
  private void issueTokens(Object seconds) {
    server.always(
        TOKENS,
        (call, behind) ->
            Answer.of(
                Map.of(
                    "access_token", "token-" + issued.incrementAndGet(), "expires_in", seconds)));
    server.always(
        CATALOG,
        (call, behind) ->
            ("Bearer token-" + issued.get()).equals(call.header("Authorization"))
                ? behind.get()
                : Answer.error(401, "expired"));
  }

  private void list(String... options) {
    BareClient.of(server, options).catalog().listNamespaces(List.of());
  }

  private static void assertSecretless(Throwable error) {
    assertThat(Throwables.getStackTraceAsString(error)).doesNotContain("hunter2");
  }

  @Test
  void aFixedTokenOrPasswordIsSentAsItIs() {
    list("token", "abc");
    list(
        "rest.auth.type",
        "basic",
        "rest.auth.basic.username",
        "Aladdin",
        "rest.auth.basic.password",
        "open sesame");
    list("token", "abc", "rest.auth.type", "none");
    assertThat(server.calls(".*/namespaces"))
        .extracting(call -> call.header("Authorization"))
        .containsExactly("Bearer abc", "Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ==", null);
  }

  @Test
  void oneTokenServesUntilItIsRefused() {
    issueTokens("3600");
    BareClient client =
        BareClient.of(
            server,
            "credential",
            "me:a:" + SECRET,
            "scope",
            "read write",
            "oauth2-server-uri",
            server.uri() + "/idp/tokens");
    client.start(2);
    assertThat(server.calls("POST /idp/tokens"))
        .singleElement()
        .extracting(call -> Call.fields(call.body()))
        .isEqualTo(
            Map.of(
                "grant_type",
                "client_credentials",
                "client_id",
                "me",
                "client_secret",
                "a:" + SECRET,
                "scope",
                "read write"));

    server.on(COMMIT, 1, (call, behind) -> Answer.error(419, "expired"));
    client.append("main");
    assertThat(client.rows()).isEqualTo(10);
    issued.incrementAndGet();
    client.load();
    assertThat(server.calls(TOKENS)).hasSize(3);

    server.always(LOAD, (call, behind) -> Answer.error(401, "revoked"));
    failure(ErrorCode.ACCESS_DENIED, client::load);
    assertThat(server.calls(TOKENS)).hasSize(4);
  }

  @Test
  void aTokenIsRenewedWithoutBeingRefused() throws InterruptedException {
    issueTokens(1);
    Catalog catalog = BareClient.of(server, "credential", "me:" + SECRET).catalog();
    catalog.listNamespaces(List.of());
    int before = issued.get();
    Thread.sleep(820);
    catalog.listNamespaces(List.of());
    assertThat(issued.get()).isEqualTo(before + 1);
    assertThat(server.calls(".*/namespaces")).hasSize(2);
  }

  @Test
  void aTablesOwnTokenSignsItsCommits() {
    BareClient client = BareClient.of(server, "token", "catalog");
    client.start(2);
    server.always(
        LOAD, (call, behind) -> behind.get().with(Map.of("config", Map.of("token", "table"))));
    client.append("main");
    assertThat(server.calls(COMMIT).get(0).header("Authorization")).isEqualTo("Bearer table");
  }

  @Test
  void signaturesHoldForEveryKindOfRequest() {
    AwsSigner aws = new AwsSigner("AKID", SECRET, "eu-west-1", "s3tables");
    server.always(
        ".*",
        (call, behind) ->
            aws.accepts(call)
                ? behind.get()
                : Answer.error(403, "bad signature for " + call.header("X-Amz-Security-Token")));
    Function<String, BareClient> withSecret =
        secret ->
            BareClient.of(
                server,
                "rest.sigv4-enabled",
                "true",
                "rest.signing-name",
                "s3tables",
                "rest.signing-region",
                "eu-west-1",
                "rest.access-key-id",
                "AKID",
                "rest.secret-access-key",
                secret,
                "rest.session-token",
                "hunter2-session",
                "token",
                "inner",
                "warehouse",
                "arn:aws:s3tables:bucket/a b+*~",
                "prefix",
                "arn%3Aaws%2Fbucket");
    BareClient client = withSecret.apply(SECRET);
    client.start(2);
    client.append("main");
    TableName odd = new TableName(DB, "é b+/*");
    client.create(odd, 2);
    assertThat(client.catalog().dropTable(odd, false)).isTrue();
    assertThat(client.catalog().listTables(DB)).containsExactly(T);
    assertThat(server.calls(COMMIT).get(0).header("Original-Authorization"))
        .isEqualTo("Bearer inner");
    assertThat(server.calls(COMMIT).get(0).header("X-Amz-Security-Token"))
        .isEqualTo("hunter2-session");
    assertSecretless(failure(ErrorCode.ACCESS_DENIED, withSecret.apply("wrong")::load));
  }

  @Test
  void noRedirectIsFollowed(@TempDir Path otherFolder) throws IOException {
    try (RestServer other = new RestServer(otherFolder)) {
      server.always(
          ".*",
          (call, behind) ->
              Answer.error(307, "moved").withHeader("Location", other.uri() + call.uri()));
      assertThat(failure(ErrorCode.CATALOG_FAILURE, () -> list("token", SECRET)))
          .hasMessageContaining(other.uri());
      failure(ErrorCode.CATALOG_FAILURE, () -> list("credential", SECRET));
      assertThat(other.calls(".*")).isEmpty();
    }
  }

  @Test
  void errorsQuoteNoSecret() {
    server.on(
        TOKENS,
        1,
        (call, behind) ->
            new Answer(400, Map.of(), "{}")
                .with(Map.of("error", "invalid_client", "error_description", call.body())));
    server.on(TOKENS, 1, (call, behind) -> new Answer(200, Map.of(), "hunter2"));
    server.always(
        CATALOG,
        (call, behind) ->
            Answer.error(
                401, "refused " + call.header("Authorization") + call.header("X-Api-Key")));
    SeracException refused =
        failure(ErrorCode.ACCESS_DENIED, () -> list("credential", "me:" + SECRET));
    assertThat(refused).hasMessageContaining("invalid_client");
    assertSecretless(refused);
    assertSecretless(failure(ErrorCode.CATALOG_FAILURE, () -> list("credential", "me:" + SECRET)));
    assertSecretless(
        failure(
            ErrorCode.ACCESS_DENIED,
            () -> list("token", SECRET, "header.X-Api-Key", "hunter2-key")));
    assertSecretless(failure(ErrorCode.INVALID_OPTION, () -> list("token", "hunter2\nx")));
    assertSecretless(
        failure(
            ErrorCode.INVALID_OPTION,
            () -> list("uri", server.uri().replace("//", "//me:hunter2@"))));
    assertSecretless(
        failure(
            ErrorCode.INVALID_OPTION,
            () -> list("uri", server.uri().replace("//", "//me:hunter2 @"))));
  }

  private static Map<String, String> key(String id) {
    return Map.of(
        "s3.access-key-id",
        id,
        "s3.secret-access-key",
        SECRET,
        "s3.session-token",
        SECRET,
        "s3.session-token-expires-at-ms",
        "5000");
  }

  /** As on an executor. */
  private static List<StorageKey> renewElsewhere(StorageAccess access) {
    return SerializationUtils.clone(access.renewal()).fetch();
  }

  @Test
  void keysInATablesConfigAreRenewedByLoadingIt() {
    issueTokens(3600);
    BareClient client = BareClient.of(server, "credential", "me:" + SECRET);
    client.start(2);
    Iterator<String> ids = List.of("first", "second").iterator();
    server.on(LOAD, 2, (call, behind) -> behind.get().with(Map.of("config", key(ids.next()))));
    TablePointer table = client.catalog().table(T);
    table.current();
    StorageAccess access = table.access().orElseThrow();

    assertThat(access.keys())
        .containsExactly(new StorageKey("", "first", SECRET, SECRET, Instant.ofEpochMilli(5000)));
    assertThat(access.options()).doesNotContainKey("s3.access-key-id");
    assertThat(access + " " + access.renewal() + table + client.catalog())
        .doesNotContain("hunter2");
    assertThat(renewElsewhere(access))
        .extracting(StorageKey::accessKeyId)
        .containsExactly("second");
    client.catalog().dropTable(T, false);
    failure(ErrorCode.TABLE_NOT_FOUND, () -> renewElsewhere(access));
  }

  @Test
  void aStagedTablesKeysAreRenewedByStagingItAgain() {
    BareClient client = BareClient.of(server);
    client.catalog().createNamespace(DB, Map.of());
    DefineTable wanted = client.define(T, 2);
    String location = wanted.seen().location();
    server.always(
        "POST .*/tables",
        (call, behind) ->
            behind
                .get()
                .with(
                    Map.of(
                        "config",
                        key("general"),
                        "storage-credentials",
                        List.of(
                            Map.of(
                                "prefix",
                                location,
                                "config",
                                key("key-" + issued.incrementAndGet())),
                            Map.of(
                                "prefix",
                                "gs://",
                                "config",
                                Map.of("gcs.oauth2.token", SECRET))))));
    TablePointer table = client.catalog().table(T);
    table.stage(wanted.seen(), wanted.preview());
    StorageAccess access = table.access().orElseThrow();

    assertThat(access.keys()).extracting(StorageKey::accessKeyId).containsExactly("key-1");
    assertThat(renewElsewhere(access)).extracting(StorageKey::accessKeyId).containsExactly("key-2");
    assertThat(table.current()).isEmpty();
  }
}
