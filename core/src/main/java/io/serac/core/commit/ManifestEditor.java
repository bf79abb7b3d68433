package io.serac.core.commit;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import io.serac.core.codec.ManifestWriter;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.ManifestEntry.Status;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.PartitionSpec;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.option.TableProperties;
import io.serac.core.scan.Bins;
import io.serac.core.scan.Planner;
import io.serac.core.storage.Workers;
import io.serac.core.type.Field;
import io.serac.core.type.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the manifests of one new snapshot. What an earlier attempt wrote is used again. */
final class ManifestEditor {
  private static final int BYTES_PER_ENTRY = 60;
  private static final int BYTES_PER_COLUMN = 12;

  private final TableMetadata base;
  private final long snapshotId;
  private final Staging staging;
  private final Planner planner;
  private final long targetSize;

  /** Everything that decides a written manifest's content. */
  private record Recipe(int formatVersion, String action, Object input) {}

  /** A manifest as an input. After an upgrade, another commit may give its files their row ids. */
  private record Source(String path, @Nullable Long firstRowId) {
    static Source of(Manifest manifest) {
      return new Source(manifest.path(), manifest.firstRowId());
    }
  }

  private record Rewritten(Manifest manifest, List<ContentFile> removed) {}

  ManifestEditor(TableMetadata base, long snapshotId, Staging staging) {
    this.base = base;
    this.snapshotId = snapshotId;
    this.staging = staging;
    this.planner = staging.environment().planner(base);
    this.targetSize = TableProperties.MANIFEST_TARGET_SIZE.from(base.properties());
  }

  /** Manifests for new files: one for each spec, or more if they would pass the target size. */
  List<Manifest> add(List<ContentFile> files, long dataSequenceNumber) {
    Map<Integer, List<ContentFile>> bySpec =
        files.stream()
            .collect(
                groupingBy(file -> file.partition().specId(), TreeMap::new, Collectors.toList()));
    bySpec.keySet().forEach(specId -> base.spec(specId).checkWritable());
    List<List<ContentFile>> groups = new ArrayList<>();
    for (List<ContentFile> same : bySpec.values()) {
      groups.addAll(
          Bins.pack(
              same,
              file -> BYTES_PER_ENTRY + (long) BYTES_PER_COLUMN * file.stats().size(),
              targetSize,
              1));
    }
    return inParallel(
        groups,
        group ->
            once(
                "add",
                group.stream().map(ContentFile::key).toList(),
                () ->
                    write(
                        group.get(0).partition().specId(),
                        !group.get(0).isData(),
                        Lists.transform(
                            group,
                            file ->
                                new ManifestEntry(
                                    Status.ADDED, snapshotId, dataSequenceNumber, null, file)))));
  }

  /**
   * The inherited manifests without the given files, and without deletes that no file needs.
   *
   * @param oldestAdded the least data sequence number among the files that the commit adds
   */
  List<Manifest> remove(
      List<Manifest> inherited,
      Map<String, Set<ContentFile.Key>> removed,
      long oldestAdded,
      Summary summary) {
    List<Manifest> live = inherited.stream().filter(Manifest::mayHaveLiveFiles).toList();
    if (removed.isEmpty()) {
      return live;
    }
    List<Manifest> data = live.stream().filter(manifest -> !manifest.holdsDeletes()).toList();
    List<Manifest> kept = new ArrayList<>(rewrite(data, removed, 0, summary));
    long oldestData =
        kept.stream()
            .filter(Manifest::mayHaveLiveFiles)
            .mapToLong(Manifest::minSequenceNumber)
            .reduce(oldestAdded, Math::min);
    kept.addAll(
        rewrite(
            live.stream().filter(Manifest::holdsDeletes).toList(), removed, oldestData, summary));
    return kept;
  }

  private List<Manifest> rewrite(
      List<Manifest> manifests,
      Map<String, Set<ContentFile.Key>> removed,
      long olderThan,
      Summary summary) {
    List<Rewritten> results =
        inParallel(
            manifests,
            manifest -> {
              Set<ContentFile.Key> keys = removed.getOrDefault(manifest.path(), Set.of());
              if (keys.isEmpty() && manifest.minSequenceNumber() >= olderThan) {
                return new Rewritten(manifest, List.of());
              }
              return once(
                  "remove",
                  List.of(Source.of(manifest), keys, olderThan),
                  () ->
                      rewrite(
                          manifest,
                          entry ->
                              keys.contains(entry.file().key())
                                  || entry.dataSequenceNumber() < olderThan));
            });
    results.forEach(result -> result.removed().forEach(summary::removed));
    return Lists.transform(results, Rewritten::manifest);
  }

  private Rewritten rewrite(Manifest manifest, Predicate<ManifestEntry> leaves) {
    List<ManifestEntry> entries = new ArrayList<>();
    List<ContentFile> removed = new ArrayList<>();
    for (ManifestEntry entry : planner.entries(manifest)) {
      if (entry.isLive() && leaves.test(entry)) {
        entries.add(entry.deletedBy(snapshotId));
        removed.add(entry.file().withStats(Map.of()));
      } else if (entry.isLive()) {
        entries.add(entry.asExisting());
      }
    }
    return new Rewritten(write(manifest.specId(), manifest.holdsDeletes(), entries), removed);
  }

  /** Merges the small manifests of each spec and content, once enough of them have gathered. */
  List<Manifest> merge(List<Manifest> manifests) {
    int enough = Math.max(2, TableProperties.MANIFEST_MERGE_COUNT.from(base.properties()));
    if (manifests.size() < enough || !TableProperties.MANIFEST_MERGE.from(base.properties())) {
      return manifests;
    }
    List<List<Manifest>> bins = new ArrayList<>();
    Map<List<?>, List<Manifest>> small = new LinkedHashMap<>();
    for (Manifest manifest : manifests) {
      if (manifest.length() <= targetSize / 2) {
        small
            .computeIfAbsent(
                List.of(manifest.specId(), manifest.holdsDeletes()), kind -> new ArrayList<>())
            .add(manifest);
      }
    }
    small.values().removeIf(group -> group.size() < enough);
    small.values().forEach(group -> bins.addAll(Bins.pack(group, Manifest::length, targetSize, 1)));
    bins.removeIf(bin -> bin.size() < 2);
    List<Manifest> result =
        new ArrayList<>(
            inParallel(
                bins,
                bin -> once("merge", bin.stream().map(Source::of).toList(), () -> join(bin))));
    Set<String> merged = bins.stream().flatMap(List::stream).map(Manifest::path).collect(toSet());
    manifests.stream().filter(manifest -> !merged.contains(manifest.path())).forEach(result::add);
    return result;
  }

  private Manifest join(List<Manifest> bin) {
    List<ManifestEntry> entries = new ArrayList<>();
    for (Manifest manifest : bin) {
      for (ManifestEntry entry : planner.entries(manifest)) {
        boolean isOurs = entry.snapshotId() == snapshotId;
        if (isOurs) {
          entries.add(
              entry.status() == Status.ADDED
                  ? new ManifestEntry(
                      Status.ADDED, snapshotId, entry.dataSequenceNumber(), null, entry.file())
                  : entry);
        } else if (entry.isLive()) {
          entries.add(entry.asExisting());
        }
      }
    }
    return write(bin.get(0).specId(), bin.get(0).holdsDeletes(), entries);
  }

  /** A manifest's counts, which only format 1 may have left out. */
  Manifest.Counts counts(Manifest manifest) {
    Manifest.Counts known = manifest.counts();
    return known != null
        ? known
        : once("count", manifest.path(), () -> Manifest.Counts.of(planner.entries(manifest)));
  }

  Manifest write(int specId, boolean holdsDeletes, List<ManifestEntry> entries) {
    String path = staging.newPath(Locations.metadataFolder(base), "", "-m.avro");
    PartitionSpec spec = base.spec(specId);
    List<Field> fields = base.partitionType(spec, base.schema()).fields();
    return ManifestWriter.write(
        planner.storage(),
        path,
        base,
        spec,
        snapshotId,
        holdsDeletes,
        entries.stream().map(entry -> withPromotedPartition(entry, fields)).toList());
  }

  /** A column may have been widened since a new file's partition was computed. */
  private static ManifestEntry withPromotedPartition(ManifestEntry entry, List<Field> fields) {
    Partition partition = entry.file().partition();
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      Object value = partition.values().get(i);
      values.add(value == null ? null : Values.promote(value, fields.get(i).type()));
    }
    return values.equals(partition.values())
        ? entry
        : entry.withFile(entry.file().withPartition(new Partition(partition.specId(), values)));
  }

  private <T> T once(String action, Object input, Supplier<T> work) {
    return staging.once(new Recipe(base.formatVersion(), action, input), work);
  }

  private <T, R> List<R> inParallel(List<T> items, Function<T, R> task) {
    return Workers.map(planner.executor(), items, task);
  }
}
