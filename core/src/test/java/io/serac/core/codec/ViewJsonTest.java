package io.serac.core.codec;

import static io.serac.core.toy.Refusals.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.serac.core.error.ErrorCode;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.core.view.Representation;
import io.serac.core.view.ViewDefinition;
import io.serac.core.view.ViewMetadata;
import io.serac.core.view.ViewProperties;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.view.ViewMetadataParser;
import org.junit.jupiter.api.Test;

class ViewJsonTest {
  static final String FOREIGN =
      """
      {"view-uuid": "0c9f6d1e-52a3-4b0e-9d55-3f3a7c1e8b20", "format-version": 1, "location": "/v",
       "properties": {"comment": "c"}, "current-version-id": 4, "vendor": [1],
       "schemas": [{"type": "struct", "schema-id": 2,
         "fields": [{"id": 1, "name": "a", "required": false, "type": "long", "vendor": 2}]}],
       "versions": [{"version-id": 4, "timestamp-ms": 7, "schema-id": 2, "summary": {}, "vendor": 3,
         "default-namespace": ["db"],
         "representations": [{"type": "sql", "sql": "SELECT 1", "dialect": "trino", "vendor": 4},
           {"type": "substrait", "plan": {"x": 5}},
           {"type": "sql", "sql": "SELECT 1L", "dialect": "Spark"}]}],
       "version-log": [{"timestamp-ms": 7, "version-id": 4}]}
      """;

  @Test
  void keepsUnknownMembersAndOtherDialects() throws IOException {
    ViewMetadata view = parse(FOREIGN);
    ObjectMapper json = new ObjectMapper();

    assertThat(json.readTree(ViewJson.write(view))).isEqualTo(json.readTree(FOREIGN));
    assertThat(view.version().query()).contains(new Representation.Sql("Spark", "SELECT 1L"));
  }

  @Test
  void anotherDialectIsLostOnlyWithConsent() {
    ViewMetadata view = parse(FOREIGN);
    assertFails(ErrorCode.INVALID_ARGUMENT, () -> view.redefine(query(2), 8));

    ViewMetadata next =
        view.withProperties(Map.of(ViewProperties.DROP_DIALECT.key(), "true"), Set.of())
            .redefine(query(2), 8);
    assertThat(next.versions()).containsOnlyKeys(4, 5);
    assertThat(next.schemas()).containsOnlyKeys(2, 3);
  }

  @Test
  void icebergReadsABoundedHistoryAndWritesItBack() {
    ViewMetadata view =
        ViewMetadata.create(UUID.randomUUID().toString(), "/v", query(1), 1)
            .withProperties(Map.of(ViewProperties.HISTORY_SIZE.key(), "2"), Set.of());
    for (int number : List.of(2, 3, 3)) {
      view = view.redefine(query(number), number);
    }

    var theirs = ViewMetadataParser.fromJson(new String(ViewJson.write(view), UTF_8));
    assertThat(theirs.versionsById()).containsOnlyKeys(2, 3);
    assertThat(theirs.history()).extracting(entry -> entry.versionId()).containsExactly(2, 3);
    ViewMetadata back = parse(ViewMetadataParser.toJson(theirs));
    assertThat(back.versions()).isEqualTo(view.versions());
    assertThat(back.schemas()).isEqualTo(view.schemas());
    assertThat(back.properties()).isEqualTo(view.properties());
  }

  @Test
  void refusesADamagedOrNewerFile() {
    assertFails(
            ErrorCode.CORRUPT_FILE, () -> parse(FOREIGN.replace("-id\": 4, \"v", "-id\": 9, \"v")))
        .hasMessageContaining("current-version-id");
    assertFails(
            ErrorCode.CORRUPT_FILE, () -> parse(FOREIGN.replace("2, \"summary", "9, \"summary")))
        .hasMessageContaining("versions[0].schema-id");
    assertFails(
        ErrorCode.UNSUPPORTED_FORMAT_VERSION,
        () -> parse(FOREIGN.replace("version\": 1", "version\": 2")));
  }

  private static ViewMetadata parse(String json) {
    return ViewJson.read(Json.parse(Json.Source.file("/f"), json.getBytes(UTF_8)), "/f");
  }

  private static ViewDefinition query(int number) {
    Schema schema = Schema.of(Field.optional(1, "a", Type.Simple.INT));
    return new ViewDefinition(schema, "SELECT " + number, "lake", List.of("db"), Map.of());
  }
}
