package io.serac.it.rest;

import static io.serac.it.rest.BareClient.COMMIT;
import static io.serac.it.rest.BareClient.DB;
import static io.serac.it.rest.BareClient.LOAD;
import static io.serac.it.rest.BareClient.T;
import static io.serac.it.rest.BareClient.failure;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.catalog.Catalog;
import io.serac.core.catalog.TableName;
import io.serac.core.catalog.TablePointer;
import io.serac.core.catalog.ViewStore;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.core.view.ViewDefinition;
import io.serac.core.view.ViewMetadata;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Configuration, names, listings, views, and servers that fail. */
class RestProtocolIT {
  private static final String CONFIG = "GET /v1/config";
  private static final String LIST = "GET .*/namespaces";

  @TempDir Path folder;
  private RestServer server;

  @BeforeEach
  void start() throws IOException {
    server = new RestServer(folder);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private void configure(Map<String, ?> config) {
    server.always(CONFIG, (call, behind) -> Answer.of(config));
  }

  private List<List<String>> list(String... options) {
    return BareClient.of(server, options).catalog().listNamespaces(List.of());
  }

  @Test
  void theUsersOptionsLieBetweenTheServersDefaultsAndOverrides() {
    configure(
        Map.of(
            "defaults",
            Map.of("header.A", "default", "header.B", "default"),
            "overrides",
            Map.of("header.C", "override", "prefix", "catalogs/arn%3Aaws/main|x")));
    list("header.b", "user", "header.c", "user", "prefix", "user", "warehouse", "s3://a b+c&d");

    assertThat(server.calls(CONFIG))
        .singleElement()
        .extracting(Call::query)
        .isEqualTo(Map.of("warehouse", "s3://a b+c&d"));
    Call call = server.calls(LIST).get(0);
    assertThat(call.line()).isEqualTo("GET /v1/catalogs/arn%3Aaws/main%7Cx/namespaces");
    assertThat(Stream.of("A", "B", "C").map(call::header))
        .containsExactly("default", "user", "override");
  }

  @Test
  void onlyListedEndpointsAreCalled() {
    configure(Map.of("endpoints", List.of("GET /v1/{prefix}/namespaces")));
    Catalog catalog = BareClient.of(server).catalog();
    assertThat(catalog.listNamespaces(List.of())).isEmpty();
    assertThat(catalog.views()).isEmpty();
    failure(ErrorCode.UNSUPPORTED_FEATURE, () -> catalog.createNamespace(DB, Map.of()));
    assertThat(server.calls("POST .*")).isEmpty();
  }

  @Test
  void theServerChoosesTheNamespaceSeparator() {
    configure(Map.of("overrides", Map.of("namespace-separator", "%2E")));
    Catalog catalog = BareClient.of(server).catalog();
    catalog.namespace(List.of("a", "b"));
    assertThat(server.calls("GET /v1/namespaces/a%2Eb")).hasSize(1);
    failure(ErrorCode.INVALID_NAME, () -> catalog.dropNamespace(List.of("a.b")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a/b", "../x", "a b+c", "é表😀", "50%25?x=1#y", "$1{table}\\;*"})
  void namesStayText(String text) {
    BareClient client = BareClient.of(server);
    // The JDBC catalog behind the server splits namespaces at dots.
    List<String> namespace = List.of("top", text.replace(".", ""));
    TableName name = new TableName(namespace, text);
    client.catalog().createNamespace(namespace, Map.of("location", "file:" + folder.resolve("ns")));
    TableMetadata table = client.create(name, 2);

    assertThat(
            server
                .behind()
                .tableExists(
                    TableIdentifier.of(Namespace.of(namespace.toArray(String[]::new)), text)))
        .isTrue();
    assertThat(table.location()).matches(Pattern.quote("file:" + folder) + "/ns/[\\w-]+");
    assertThat(client.catalog().table(name).current()).contains(table);
    assertThat(client.catalog().listTables(namespace)).containsExactly(name);
    assertThat(client.catalog().listNamespaces(List.of("top"))).containsExactly(namespace);
    assertThat(client.catalog().dropTable(name, false)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ".", ".."})
  void aNameThatWouldBeAStepOfThePathIsRefused(String text) {
    Catalog catalog = BareClient.of(server).catalog();
    failure(ErrorCode.INVALID_NAME, () -> catalog.dropTable(new TableName(DB, text), false));
    failure(ErrorCode.INVALID_NAME, () -> catalog.createNamespace(List.of(text), Map.of()));
    failure(ErrorCode.INVALID_NAME, () -> catalog.renameTable(T, new TableName(DB, text)));
    assertThat(server.calls("(POST|DELETE) .*")).isEmpty();
  }

  @Test
  void listingsFollowEveryPageButNoCircle() {
    Stream.of("a", "b", "c", "d", "e")
        .forEach(name -> server.behind().createNamespace(Namespace.of(name)));
    assertThat(list("rest-page-size", "2")).hasSize(5).doesNotHaveDuplicates();
    assertThat(server.calls(LIST)).hasSize(3);

    server.always(LIST, (call, behind) -> Answer.of(Map.of("next-page-token", "a+b=")));
    failure(ErrorCode.CATALOG_FAILURE, this::list);
    assertThat(server.calls(LIST))
        .hasSize(5)
        .last()
        .extracting(Call::query)
        .isEqualTo(Map.of("pageToken", "a+b="));
  }

  @Test
  void theServerChoosesTheFolderAndPurgesIfAskedTo() {
    BareClient client =
        BareClient.of(server, "unique-table-location", "false", "rest-catalog-purge", "true");
    TableMetadata table = client.start(2);
    assertThat(table.location()).endsWith("/db/t");
    assertThat(client.catalog().dropTable(T, true)).isTrue();
    assertThat(server.calls("DELETE .*").get(0).query()).containsEntry("purgeRequested", "true");
    assertThat(BareClient.STORAGE.exists(table.file())).isFalse();
  }

  @Test
  void aViewCanReturnToAnEarlierDefinition() {
    BareClient client = BareClient.of(server);
    client.start(2);
    ViewStore views = client.catalog().views().orElseThrow();
    TableName name = new TableName(DB, "v");
    ViewMetadata first =
        ViewMetadata.create("ignored", "", view("a"), 1)
            .withProperties(Map.of("old", "1"), Set.of());
    assertThat(views.swap(name, null, first)).isTrue();
    assertThat(views.swap(name, null, first)).isFalse();
    failure(ErrorCode.TABLE_EXISTS, () -> views.swap(T, null, first));
    failure(ErrorCode.VIEW_EXISTS, () -> client.create(name, 2));

    for (String column : List.of("b", "a")) {
      ViewMetadata base = views.load(name).orElseThrow();
      assertThat(
              views.swap(
                  name,
                  base,
                  base.redefine(view(column), 2)
                      .withProperties(Map.of("new", column), Set.of("old"))))
          .isTrue();
      ViewMetadata next = views.load(name).orElseThrow();
      assertThat(next.schema().nameOf(1)).isEqualTo(column);
      assertThat(next.properties()).isEqualTo(Map.of("new", column));
    }
    server.on("POST .*/views/v", 1, (call, behind) -> Answer.error(502, "gateway"));
    failure(ErrorCode.COMMIT_STATE_UNKNOWN, () -> views.swap(name, first, first));
  }

  private static ViewDefinition view(String column) {
    return new ViewDefinition(
        Schema.of(Field.optional(1, column, Type.Simple.LONG)),
        "SELECT 1L " + column,
        "lake",
        DB,
        Map.of());
  }

  @Test
  void readsAreRepeatedAndChangesOnlyIfTheyWereTurnedAway() {
    BareClient client = BareClient.of(server);
    client.start(2);
    server.on(LOAD, 1, (call, behind) -> Answer.error(502, "gateway"));
    server.on(
        COMMIT, 1, (call, behind) -> Answer.error(429, "slow down").withHeader("Retry-After", "1"));
    Instant before = Instant.now();
    client.append("main");
    assertThat(Instant.now()).isAfter(before.plusSeconds(1));
    assertThat(server.calls(COMMIT)).hasSize(2);

    server.always("DELETE .*", (call, behind) -> Answer.error(503, "busy"));
    assertThat(failure(ErrorCode.CATALOG_FAILURE, () -> client.catalog().dropTable(T, false)))
        .hasMessageContaining("may have carried it out");
    assertThat(server.calls("DELETE .*")).hasSize(1);
  }

  @Test
  void retriesEnd() {
    server.on(LIST, 2, (call, behind) -> Answer.error(500, "failed"));
    failure(ErrorCode.CATALOG_FAILURE, () -> list("rest.client.max-retries", "1"));
    assertThat(server.calls(LIST)).hasSize(2);

    server.always(
        LIST,
        (call, behind) ->
            Answer.error(429, "slow down")
                .withHeader("Retry-After", "Fri, 1 Jan 2100 00:00:00 GMT"));
    failure(ErrorCode.CATALOG_FAILURE, this::list);
    assertThat(server.calls(LIST)).hasSize(3);
  }

  @Test
  void aSilentOrStoppedServerIsNamed() {
    for (Answer answer : List.of(Answer.SILENCE, Answer.STALL)) {
      server.on(CONFIG, 1, (call, behind) -> answer);
      assertThat(
              failure(
                  ErrorCode.CATALOG_FAILURE, () -> list("rest.client.socket-timeout-ms", "300")))
          .hasMessageContainingAll(server.uri(), "within 300 ms");
    }
    server.close();
    assertThat(failure(ErrorCode.CATALOG_FAILURE, () -> list("rest.client.max-retries", "0")))
        .hasMessageContainingAll(server.uri(), "cannot connect");
  }

  @Test
  void aTableThatOnlyTheServerMayPlanIsRefused() {
    BareClient client = BareClient.of(server);
    client.start(2);
    server.always(
        LOAD,
        (call, behind) ->
            behind.get().with(Map.of("config", Map.of("scan-planning-mode", "server"))));
    TablePointer table = client.catalog().table(T);
    table.current();
    failure(ErrorCode.UNSUPPORTED_FEATURE, table::access);
  }
}
