package io.serac.core.codec;

import static io.serac.core.type.Type.Simple.LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.metadata.ColumnStats;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.PartitionField;
import io.serac.core.metadata.PartitionSpec;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.SortOrder;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.storage.LocalStorage;
import io.serac.core.storage.Storage;
import io.serac.core.transform.Transform;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.LongStream;

/** Tables, files and manifests for the codecs to write. */
final class Samples {
  static final Storage STORAGE = new LocalStorage();

  private Samples() {}

  /** A table of one column, {@code p}, that is partitioned by it. */
  static TableMetadata table(int formatVersion, Type type, Transform transform) {
    return Proposal.of(
            new Update.UpgradeFormat(formatVersion),
            new Update.AddSchema(Schema.of(Field.optional(1, "p", type))),
            new Update.SetCurrentSchema(0),
            new Update.AddSpec(
                new PartitionSpec(0, List.of(new PartitionField(1000, "p", 1, transform)))),
            new Update.SetDefaultSpec(0),
            new Update.AddSortOrder(SortOrder.UNSORTED),
            new Update.SetDefaultSortOrder(0))
        .applyTo(TableMetadata.blank(new UUID(1, 2).toString(), "/t"), 1);
  }

  static TableMetadata table(int formatVersion) {
    return table(formatVersion, LONG, new Transform.Identity());
  }

  static ContentFile dataFile(long number, Object partitionValue) {
    ColumnStats stats =
        new ColumnStats(9L, 10L, 0L, null, Values.encode(number), Values.encode(number + 9));
    return ContentFile.written(
        ContentFile.Content.DATA,
        "/t/data/" + new UUID(number * 0x9E3779B97F4A7C15L, number),
        ContentFile.Format.PARQUET,
        Partition.of(0, partitionValue),
        10,
        100,
        Map.of(1, stats),
        List.of(4L),
        0,
        ContentFile.Deletes.NONE);
  }

  static List<ManifestEntry> entries(int count) {
    return LongStream.range(0, count)
        .mapToObj(i -> ManifestEntry.added(7, dataFile(i, i % 3)))
        .toList();
  }

  /** Writes a manifest, and describes it as the snapshot of sequence number 5 would. */
  static Manifest write(Path folder, TableMetadata table, List<ManifestEntry> entries) {
    Manifest manifest =
        ManifestWriter.write(STORAGE, newPath(folder), table, table.spec(), 7, false, entries);
    return manifest.committed(table.formatVersion() == 1 ? 0 : 5, manifest.counts(), null);
  }

  static List<ManifestEntry> read(TableMetadata table, Manifest manifest) {
    List<ManifestEntry> entries = new ArrayList<>();
    ManifestReader.read(
        STORAGE,
        manifest,
        table.partitionType(table.spec(manifest.specId()), table.schema()),
        id -> true,
        entries::add);
    return entries;
  }

  static Snapshot snapshot(String manifestList, Map<String, String> summary) {
    return new Snapshot(7, null, 5, 1, manifestList, List.of(), summary, 0, null, null);
  }

  static String newPath(Path folder) {
    return folder.resolve(UUID.randomUUID() + ".avro").toString();
  }

  static void assertFails(ErrorCode code, Runnable action, String... mentions) {
    assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(
            SeracException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code))
        .hasMessageContainingAll(mentions);
  }
}
