package io.serac.core.codec;

import static io.serac.core.codec.Samples.STORAGE;
import static io.serac.core.codec.Samples.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.ColumnStats;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.transform.Transform;
import io.serac.core.type.Bytes;
import io.serac.core.type.ReservedFields;
import io.serac.core.type.Type;
import io.serac.core.type.Type.Simple;
import io.serac.core.type.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestsTest {
  private static final TableMetadata TABLE = Samples.table(3);
  private static final Transform IDENTITY = new Transform.Identity();

  @TempDir Path folder;

  @Test
  void newEntriesInheritFromTheManifestList() {
    ManifestEntry old =
        new ManifestEntry(ManifestEntry.Status.EXISTING, 3, 2, 2L, Samples.dataFile(8, 1L));
    List<ManifestEntry> entries =
        List.of(ManifestEntry.added(7, Samples.dataFile(0, null)), old.deletedBy(7), old);
    Manifest written =
        ManifestWriter.write(
            STORAGE, Samples.newPath(folder), TABLE, TABLE.spec(), 7, false, entries);

    assertThat(written.minSequenceNumber()).isEqualTo(2);
    assertThat(written.counts()).isEqualTo(new Manifest.Counts(1, 1, 1, 10, 10, 10));
    assertThat(written.partitions())
        .containsExactly(
            new Manifest.FieldSummary(true, false, Values.encode(1L), Values.encode(1L)));
    assertThat(Samples.read(TABLE, written)).isEqualTo(entries);
    List<ManifestEntry> committed =
        Samples.read(TABLE, written.committed(9, written.counts(), 100L));
    assertThat(committed).extracting(ManifestEntry::dataSequenceNumber).containsExactly(9L, 2L, 2L);
    assertThat(committed).extracting(ManifestEntry::fileSequenceNumber).containsExactly(9L, 2L, 2L);
    assertThat(committed)
        .extracting(entry -> entry.file().firstRowId())
        .containsExactly(100L, null, 110L);
  }

  @Test
  void decodesOnlyTheStatisticsAskedFor() {
    // Ids, counts and the lengths of bounds lie on both sides of each extra byte in their encoding.
    List<Integer> ids =
        List.of(1, 2, 63, 64, 65, 500, 8191, 8192, 20_000, ReservedFields.DELETED_PATH.id());
    Random random = new Random(1);
    List<ManifestEntry> entries = new ArrayList<>();
    for (int file = 0; file < 50; file++) {
      Map<Integer, ColumnStats> stats = new HashMap<>();
      for (int id : ids) {
        long count = 1L << random.nextInt(60);
        Bytes bound = Bytes.utf8("x".repeat(random.nextInt(100)));
        stats.put(id, new ColumnStats(count, count, 0L, null, bound, bound));
      }
      stats.remove(ids.get(random.nextInt(ids.size())));
      entries.add(ManifestEntry.added(7, Samples.dataFile(file, 0L).withStats(stats)));
    }
    Manifest manifest = Samples.write(folder, TABLE, entries);
    Type.Struct partitionType = TABLE.partitionType(TABLE.spec(), TABLE.schema());

    for (int wanted : ids) {
      List<Map<Integer, ColumnStats>> read = new ArrayList<>();
      ManifestReader.read(
          STORAGE,
          manifest,
          partitionType,
          id -> id == wanted,
          entry -> read.add(entry.file().stats()));

      assertThat(read)
          .isEqualTo(
              Lists.transform(
                  entries, entry -> Maps.filterKeys(entry.file().stats(), id -> id == wanted)));
    }
  }

  @Test
  void promotesPartitionValuesAndRefusesThoseOfAnotherType() {
    Manifest ints = withPartitions(Samples.table(2, Simple.INT, IDENTITY), 3);
    Manifest floats = withPartitions(Samples.table(2, Simple.FLOAT, IDENTITY), 0.5f);

    assertThat(partitionsIn(TABLE, ints)).containsExactly(3L);
    assertThat(partitionsIn(Samples.table(2, Simple.DOUBLE, IDENTITY), floats))
        .containsExactly(0.5);
    assertFails(ErrorCode.CORRUPT_FILE, () -> Samples.read(TABLE, floats), floats.path());
  }

  @Test
  void readsAFixedPartitionThatIsStoredAsTheSpecSays() throws IOException {
    Bytes value = Values.fromUuid(new UUID(1, -1));
    Manifest manifest = withPartitions(Samples.table(2, Simple.UUID, IDENTITY), value);
    AvroRewriter.rewrite(
        manifest.path(),
        "null",
        schema ->
            ((ObjectNode) fileRecordIn(schema).at("/fields/3/type/fields/0/type/1"))
                .remove("logicalType"),
        entry -> {});

    assertThat(partitionsIn(Samples.table(2, new Type.Fixed(16), IDENTITY), manifest))
        .containsExactly(value);
  }

  @Test
  void carriesTheValuesOfAnUnknownTransform() {
    TableMetadata table = Samples.table(3, Simple.LONG, new Transform.Unknown("zorder"));
    for (Object value :
        List.of(
            true,
            1,
            2L,
            3f,
            4d,
            new BigDecimal("-5.0"),
            Bytes.utf8("é"),
            Bytes.wrap(new byte[] {-1}))) {
      assertThat(partitionsIn(table, withPartitions(table, null, value)))
          .containsExactly(null, value);
    }
  }

  @Test
  void leavesOutBoundsOnUuidsWhoseOrderReadersDisagreeOn() {
    TableMetadata table = Samples.table(2, Simple.UUID, IDENTITY);
    assertThat(
            withPartitions(table, Values.fromUuid(new UUID(-1, 0)), Values.fromUuid(new UUID(1, 0)))
                .partitions())
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "deflate", "snappy", "zstandard", "bzip2"})
  void readsAnyCodecWithFieldsInAnyOrderUnderAnyName(String codec) throws IOException {
    Manifest manifest = Samples.write(folder, TABLE, Samples.entries(1500));
    List<ManifestEntry> expected = Samples.read(TABLE, manifest);

    AvroRewriter.rewrite(
        manifest.path(),
        codec,
        schema -> {
          scramble(fileRecordIn(schema));
          scramble(schema);
        },
        entry -> ((GenericRecord) entry.get("x_data_file")).put("x_file_format", "parquet"));

    assertThat(Samples.read(TABLE, manifest)).isEqualTo(expected);
  }

  @Test
  void keepsFieldsThatOtherWritersAdded() throws IOException {
    Manifest foreign = Samples.write(folder, TABLE, Samples.entries(1));
    AvroRewriter.rewrite(
        foreign.path(),
        "null",
        schema -> {
          AvroRewriter.addField(
              schema,
              "{\"name\": \"mark\", \"field-id\": 9001, \"type\": \"int\", \"default\": 42}");
          AvroRewriter.addField(
              fileRecordIn(schema),
              """
              {"name": "tags", "field-id": 9002, "default": {"a": ["b"]}, "type": [
                {"type": "record", "name": "r9002", "fields": [{"name": "a", "field-id": 9003, "type": {"type": "array", "items": "string"}}]},
                "null"]}""");
        },
        entry -> {});

    List<ManifestEntry> merged =
        List.of(Samples.entries(1).get(0), Samples.read(TABLE, foreign).get(0).asExisting());
    Manifest copy = Samples.write(folder, TABLE, merged);

    List<GenericRecord> records = AvroRewriter.records(copy.path());
    assertThat(records).extracting(entry -> entry.get("mark")).containsExactly(null, 42);
    assertThat(((GenericRecord) records.get(1).get("data_file")).get("tags"))
        .hasToString("{\"a\": [\"b\"]}");
    assertThat(Samples.read(TABLE, copy).get(1)).isEqualTo(merged.get(1));
  }

  @Test
  void keepsFieldsThatOtherWritersAddedToAManifestList() throws IOException {
    Snapshot first = Samples.snapshot(Samples.newPath(folder), Map.of());
    Snapshot second = Samples.snapshot(Samples.newPath(folder), Map.of());
    ManifestLists.write(
        STORAGE,
        first.manifestList(),
        2,
        first,
        List.of(Samples.write(folder, TABLE, Samples.entries(1))));
    String field = "{\"name\": \"mark\", \"field-id\": 9001, \"type\": \"long\", \"default\": 42}";
    AvroRewriter.rewrite(
        first.manifestList(),
        "null",
        schema -> AvroRewriter.addField(schema, field),
        manifest -> {});

    ManifestLists.write(
        STORAGE, second.manifestList(), 2, second, ManifestLists.read(STORAGE, first));

    assertThat(AvroRewriter.records(second.manifestList()).get(0).get("mark")).isEqualTo(42L);
  }

  @Test
  void readsManifestsThatASnapshotNamesItself() {
    TableMetadata table = Samples.table(1);
    Manifest written = Samples.write(folder, table, Samples.entries(2));
    Snapshot snapshot =
        new Snapshot(7, null, 0, 1, null, List.of(written.path()), Map.of(), null, null, null);

    Manifest listed = ManifestLists.read(STORAGE, snapshot).get(0);

    assertThat(listed.length()).isEqualTo(written.length());
    assertThat(Samples.read(table, listed)).hasSize(2).isEqualTo(Samples.read(table, written));
  }

  @Test
  void doesNotBlameTheFileForAFailureOfTheSink() {
    Manifest manifest = Samples.write(folder, TABLE, Samples.entries(1));
    Type.Struct type = TABLE.partitionType(TABLE.spec(), TABLE.schema());

    assertThatThrownBy(
            () ->
                ManifestReader.read(
                    STORAGE, manifest, type, id -> false, List.<ManifestEntry>of()::add))
        .isInstanceOf(UnsupportedOperationException.class);
  }

  private Manifest withPartitions(TableMetadata table, Object... values) {
    return Samples.write(
        folder,
        table,
        Stream.of(values)
            .map(value -> ManifestEntry.added(7, Samples.dataFile(0, value)))
            .toList());
  }

  private static List<Object> partitionsIn(TableMetadata table, Manifest manifest) {
    return Samples.read(table, manifest).stream()
        .map(entry -> entry.file().partition().values().get(0))
        .toList();
  }

  private static ObjectNode fileRecordIn(ObjectNode entry) {
    return (ObjectNode) entry.at("/fields/4/type");
  }

  private static void scramble(ObjectNode record) {
    List<JsonNode> fields = Lists.newArrayList(record.get("fields"));
    for (JsonNode field : fields) {
      String name = field.get("name").asText();
      ((ObjectNode) field).put("name", "x_" + name).putArray("aliases").add(name);
    }
    record.putArray("fields").addAll(Lists.reverse(fields));
  }
}
