package io.serac.core.codec;

import static io.serac.core.codec.Samples.assertFails;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.PartitionField;
import io.serac.core.metadata.PartitionStatisticsFile;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.SortOrder;
import io.serac.core.metadata.StatisticsFile;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.type.Bytes;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.TableMetadataParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MetadataJsonTest {
  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final String FILE = "/t/metadata/v1.metadata.json";
  static final String TABLE =
      """
      {"format-version": 3, "table-uuid": "9c12d441-03fe-4693-9a96-a0705ddf69c1", "location": "/t",
       "last-sequence-number": 1, "last-updated-ms": 20, "last-column-id": 3, "next-row-id": 4, "x": {"y": [1.5]},
       "current-schema-id": 1, "schemas": [
         {"type": "struct", "schema-id": 0, "fields": [{"id": 1, "name": "a", "required": true, "type": "int", "x": 0}]},
         {"type": "struct", "schema-id": 1, "identifier-field-ids": [1], "x": 1, "fields": [
           {"id": 1, "name": "a", "required": true, "type": "long", "doc": "\\"é\\"", "x": 2},
           {"id": 2, "name": "b", "required": false,
            "type": {"type": "list", "element-id": 3, "element": "string", "element-required": false, "x": 3}}]}],
       "default-spec-id": 0, "last-partition-id": 1001, "partition-specs": [{"spec-id": 0, "x": 4, "fields": [
         {"name": "a", "transform": "bucket[4]", "source-id": 1, "field-id": 1000, "x": 5},
         {"name": "z", "transform": "zOrder", "source-ids": [1, 2], "field-id": 1001}]}],
       "default-sort-order-id": 1, "sort-orders": [{"order-id": 1, "x": 6, "fields": [
         {"transform": "identity", "source-id": 1, "direction": "desc", "null-order": "nulls-last", "x": 7}]}],
       "properties": {"k": "v"}, "current-snapshot-id": 8,
       "refs": {"main": {"snapshot-id": 8, "type": "branch", "min-snapshots-to-keep": 2, "max-snapshot-age-ms": 3},
                "t": {"snapshot-id": 8, "type": "tag", "max-ref-age-ms": 9, "x": 8}},
       "snapshots": [{"sequence-number": 1, "snapshot-id": 8, "parent-snapshot-id": 7, "timestamp-ms": 10, "x": 9,
         "summary": {"operation": "append"}, "manifest-list": "/t/l.avro", "schema-id": 0, "first-row-id": 0, "added-rows": 4}],
       "statistics": [{"snapshot-id": 8, "statistics-path": "/t/s", "file-size-in-bytes": 90, "file-footer-size-in-bytes": 70, "x": 10,
         "blob-metadata": [{"type": "t", "snapshot-id": 8, "sequence-number": 1, "fields": [1], "properties": {"ndv": "4"}}]}],
       "partition-statistics": [{"snapshot-id": 8, "statistics-path": "/t/p", "file-size-in-bytes": 60, "x": 11}],
       "snapshot-log": [{"timestamp-ms": 10, "snapshot-id": 8}], "metadata-log": [{"timestamp-ms": 5, "metadata-file": "/t/0"}]}
      """;

  @Test
  void keepsEveryMemberKnownOrNot() throws IOException {
    assertThat(MAPPER.readTree(MetadataJson.write(parse(TABLE), false)))
        .isEqualTo(MAPPER.readTree(TABLE));
  }

  @Test
  void aNewSchemaInheritsTheUnknownMembersOfTheCurrentOne() throws IOException {
    TableMetadata table = parse(TABLE);
    TableMetadata next =
        Proposal.of(new Update.AddSchema(table.schema().withId(2))).applyTo(table, 30);

    JsonNode written = MAPPER.readTree(MetadataJson.write(next, false));

    assertThat(written.at("/schemas/2/fields/0/x").asInt()).isEqualTo(2);
    assertThat(written.at("/schemas/0/fields/0/x").asInt(-1)).isZero();
  }

  @Test
  void aSnapshotHasOneStatisticsFileOfEachKind() {
    StatisticsFile columns = new StatisticsFile(8, "/t/s2", 2, 1, List.of());
    PartitionStatisticsFile partitions = new PartitionStatisticsFile(8, "/t/p2", 3);

    TableMetadata set =
        Proposal.of(
                new Update.SetStatistics(columns), new Update.SetPartitionStatistics(partitions))
            .applyTo(parse(TABLE), 30);
    TableMetadata removed =
        Proposal.of(new Update.RemoveStatistics(8), new Update.RemovePartitionStatistics(8))
            .applyTo(set, 40);

    assertThat(set.statistics().values()).containsExactly(columns);
    assertThat(set.partitionStatistics().values()).containsExactly(partitions);
    assertThat(removed.statistics()).isEmpty();
    assertThat(removed.partitionStatistics()).isEmpty();
  }

  @Test
  void readsTheEarliestFormOfFormatOne() {
    TableMetadata table =
        parse(
            """
            {"format-version": 1, "location": "/t", "last-updated-ms": 2, "last-column-id": 1,
             "schema": {"type": "struct", "fields": [{"id": 1, "name": "a", "required": false, "type": "date"}]},
             "partition-spec": [{"name": "a", "transform": "identity", "source-id": 1}, {"name": "b", "transform": "bucket[2]", "source-id": 1}],
             "current-snapshot-id": 5, "snapshots": [{"snapshot-id": 5, "timestamp-ms": 1, "manifests": ["/t/m.avro"]}]}
            """);

    assertThat(table.uuid()).isNull();
    assertThat(table.spec().fields()).extracting(PartitionField::id).containsExactly(1000, 1001);
    assertThat(table.lastPartitionId()).isEqualTo(1001);
    assertThat(table.sortOrder()).isEqualTo(SortOrder.UNSORTED);
    assertThat(table.refs()).isEqualTo(Map.of("main", Ref.branch(5)));
    assertThat(table.snapshot(5).inlineManifests()).containsExactly("/t/m.avro");
    assertThat(MetadataJson.parse(FILE, MetadataJson.write(table, true))).isEqualTo(table);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void icebergReadsATableWithNoSnapshot(int version) {
    TableMetadata table = Samples.table(version);
    var theirs =
        TableMetadataParser.fromJson(Bytes.wrap(MetadataJson.write(table, false)).toString());

    assertThat(theirs.currentSnapshot()).isNull();
    assertThat(parse(TableMetadataParser.toJson(theirs)))
        .usingRecursiveComparison()
        .ignoringFields("file", "unknownFields")
        .isEqualTo(table);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          | format-version | 4 | UNSUPPORTED_FORMAT_VERSION | format version 4
          | encryption-keys | [{"key-id": "k"}] | ENCRYPTED_TABLE | encrypted
          /properties | encryption.key-id | "k" | ENCRYPTED_TABLE | encrypted
          /snapshots/0 | key-id | "k" | ENCRYPTED_TABLE | encrypted
          /schemas/0/fields/0 | type | "int128" | UNSUPPORTED_TYPE | schemas[0].fields[0].type
          /snapshots/0 | timestamp-ms | "soon" | CORRUPT_FILE | snapshots[0].timestamp-ms
          /snapshots/0 | manifest-list | null | CORRUPT_FILE | snapshots[0].manifest-list is missing
          /schemas/1/fields/1 | id | 1 | CORRUPT_FILE | schemas[1]
          /schemas/1/fields/0 | write-default | 1.5 | CORRUPT_FILE | schemas[1].fields[0].write-default
          /refs/t | snapshot-id | 9 | CORRUPT_FILE | refs.t.snapshot-id
          /refs/t | type | "leaf" | CORRUPT_FILE | refs.t.type
          | current-snapshot-id | 9 | CORRUPT_FILE | current-snapshot-id
          | current-schema-id | 9 | CORRUPT_FILE | current-schema-id
          | last-sequence-number | null | CORRUPT_FILE | last-sequence-number
          """)
  void errorsNameTheFileAndTheField(
      String object, String member, String value, ErrorCode code, String mention)
      throws IOException {
    JsonNode table = MAPPER.readTree(TABLE);
    ((ObjectNode) table.at(requireNonNullElse(object, ""))).set(member, MAPPER.readTree(value));

    assertFails(code, () -> parse(table.toString()), FILE, mention);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void refusesAFileCutAtAnyLength(boolean gzip) {
    byte[] whole = MetadataJson.write(parse(TABLE), gzip);
    for (int length = 0; length < whole.length; length++) {
      byte[] cut = Arrays.copyOf(whole, length);
      assertFails(ErrorCode.CORRUPT_FILE, () -> MetadataJson.parse(FILE, cut), FILE);
    }
  }

  private static TableMetadata parse(String json) {
    return MetadataJson.parse(FILE, Bytes.utf8(json).array());
  }
}
