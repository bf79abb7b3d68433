package io.serac.core.codec;

import static io.serac.core.codec.Samples.STORAGE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.type.Bytes;
import io.serac.core.type.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Iceberg writes a table, Serac copies its every file, and Iceberg must see no difference. */
class IcebergManifestsTest {
  private static final Map<String, Object> VALUES =
      ImmutableMap.<String, Object>builder()
          .put("boolean", true)
          .put("int", -1)
          .put("long", Long.MIN_VALUE)
          .put("float", Float.NaN)
          .put("double", -0.0)
          .put("decimal(20, 2)", new BigDecimal("-1.50"))
          .put("date", 3)
          .put("time", 4L)
          .put("timestamp", 5L)
          .put("timestamptz", 6L)
          .put("string", "é/ ")
          .put("uuid", new UUID(-1, 2))
          .put("fixed[2]", ByteBuffer.wrap(new byte[] {-1, 0}))
          .put("binary", ByteBuffer.wrap(new byte[] {-2}))
          .buildOrThrow();

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void icebergPlansTheSameScanFromOurCopy(int version) {
    BaseTable original = createTable(version);
    TableMetadata table = MetadataJson.read(STORAGE, IcebergFiles.metadataFileOf(original));
    Snapshot snapshot = table.currentSnapshot().orElseThrow();
    List<String> expected = plan(original);
    List<Manifest> manifests = ManifestLists.read(STORAGE, snapshot);

    List<Manifest> copies = manifests.stream().map(manifest -> copy(table, manifest)).toList();
    STORAGE.delete(snapshot.manifestList());
    ManifestLists.write(STORAGE, snapshot.manifestList(), version, snapshot, copies);
    String metadataFile = folder.resolve("copy.metadata.json").toString();
    STORAGE.write(metadataFile, MetadataJson.write(table, false));

    Table copy = new BaseTable(new StaticTableOperations(metadataFile, IcebergFiles.IO), "copy");
    assertThat(plan(copy)).hasSize(3).isEqualTo(expected);
    assertThat(
            copy.newScan()
                .filter(Expressions.equal("1 decimal(20, 2)", new BigDecimal("-1.50")))
                .planFiles())
        .hasSize(2);
    assertThat(ManifestLists.read(STORAGE, snapshot)).isEqualTo(copies);
    assertThat(copies)
        .usingRecursiveFieldByFieldElementComparatorIgnoringFields("path", "length")
        .isEqualTo(manifests);
  }

  @Test
  void inheritsWhatIcebergInherits() {
    BaseTable original = createTable(3);
    TableMetadata table = MetadataJson.read(STORAGE, IcebergFiles.metadataFileOf(original));
    Map<String, ManifestEntry> ours = new HashMap<>();
    for (Manifest manifest : ManifestLists.read(STORAGE, table.currentSnapshot().orElseThrow())) {
      Samples.read(table, manifest).forEach(entry -> ours.put(entry.file().path(), entry));
    }

    assertThat(original.newScan().planFiles())
        .hasSize(3)
        .allSatisfy(
            task -> {
              ManifestEntry entry = ours.get(task.file().location());
              assertThat(entry.dataSequenceNumber()).isEqualTo(task.file().dataSequenceNumber());
              assertThat(entry.fileSequenceNumber()).isEqualTo(task.file().fileSequenceNumber());
              assertThat(entry.file().firstRowId()).isNotNull().isEqualTo(task.file().firstRowId());
            });
    assertThat(ours.get("/a").status()).isEqualTo(ManifestEntry.Status.DELETED);
    assertThat(ours.get("/b").file().partition().values())
        .contains(
            new BigDecimal("-1.50"),
            Bytes.utf8("é/ "),
            Values.fromUuid(new UUID(-1, 2)),
            Float.NaN,
            -0.0);
  }

  private Manifest copy(TableMetadata table, Manifest manifest) {
    List<ManifestEntry> entries = Samples.read(table, manifest);
    Manifest written =
        ManifestWriter.write(
            STORAGE,
            Samples.newPath(folder),
            table,
            table.spec(manifest.specId()),
            manifest.addedSnapshotId(),
            manifest.holdsDeletes(),
            entries);
    Manifest copy =
        written.committed(manifest.sequenceNumber(), written.counts(), manifest.firstRowId());
    STORAGE.delete(manifest.path());
    assertThat(Samples.read(table, copy)).isEqualTo(entries);
    return copy;
  }

  /** Partitioned by a column of each type, each under a name that Avro does not allow. */
  private BaseTable createTable(int version) {
    List<Types.NestedField> columns = new ArrayList<>();
    VALUES
        .keySet()
        .forEach(
            type ->
                columns.add(
                    Types.NestedField.optional(
                        columns.size() + 1, "1 " + type, Types.fromPrimitiveString(type))));
    var schema = new org.apache.iceberg.Schema(columns);
    var spec = org.apache.iceberg.PartitionSpec.builderFor(schema);
    columns.forEach(column -> spec.identity(column.name()));
    BaseTable table = IcebergFiles.create(folder, schema, spec.build(), version);
    table
        .newFastAppend()
        .appendFile(dataFile(table, "/a", true))
        .appendFile(dataFile(table, "/b", true))
        .commit();
    if (version > 1) {
      var deletes =
          FileMetadata.deleteFileBuilder(table.spec())
              .ofEqualityDeletes(2, 3)
              .withPath("/e.parquet")
              .withPartition(partition(table, true))
              .withFileSizeInBytes(9)
              .withRecordCount(1);
      var positions =
          FileMetadata.deleteFileBuilder(table.spec())
              .ofPositionDeletes()
              .withPath(version == 3 ? "/p.puffin" : "/p.parquet")
              .withPartition(partition(table, true))
              .withFileSizeInBytes(99)
              .withRecordCount(1)
              .withReferencedDataFile("/b");
      if (version == 3) {
        positions.withContentOffset(4).withContentSizeInBytes(40);
      }
      table.newRowDelta().addDeletes(deletes.build()).addDeletes(positions.build()).commit();
    }
    table
        .newFastAppend()
        .appendFile(dataFile(table, "/c", false))
        .appendFile(dataFile(table, "/d", true))
        .commit();
    table.newDelete().deleteFile("/a").commit();
    return table;
  }

  private static DataFile dataFile(Table table, String path, boolean hasValues) {
    ByteBuffer bound = ByteBuffer.wrap(Values.encode(-1).array());
    return DataFiles.builder(table.spec())
        .withPath(path)
        .withFormat("orc")
        .withPartition(partition(table, hasValues))
        .withFileSizeInBytes(1000)
        .withSplitOffsets(List.of(4L, 500L))
        .withMetrics(
            new Metrics(
                10L,
                Map.of(2, 1L),
                Map.of(2, 10L),
                Map.of(2, 3L),
                Map.of(4, 4L),
                Map.of(2, bound),
                Map.of(2, bound)))
        .build();
  }

  private static PartitionData partition(Table table, boolean hasValues) {
    PartitionData partition = new PartitionData(table.spec().partitionType());
    List<Object> values = List.copyOf(VALUES.values());
    for (int i = 0; hasValues && i < values.size(); i++) {
      partition.set(i, values.get(i));
    }
    return partition;
  }

  private static List<String> plan(Table table) {
    List<String> tasks = new ArrayList<>();
    for (FileScanTask task : table.newScan().includeColumnStats().planFiles()) {
      String files =
          Stream.concat(Stream.of(task.file()), task.deletes().stream())
              .map(Object::toString)
              .sorted()
              .collect(joining("\n"));
      // Byte arrays print as their identity.
      tasks.add(
          files.replaceAll("\\[B@\\w+", "") + task.spec().partitionToPath(task.file().partition()));
    }
    Collections.sort(tasks);
    return tasks;
  }
}
