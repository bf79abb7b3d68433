package io.serac.core.scan;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import io.serac.core.codec.ManifestLists;
import io.serac.core.codec.ManifestReader;
import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Filter;
import io.serac.core.filter.Match;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.ManifestEntry;
import io.serac.core.metadata.Partition;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.option.TableProperties;
import io.serac.core.storage.Storage;
import io.serac.core.storage.Workers;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the files that a filter needs, reading manifests in parallel and only as far as needed. */
public record Planner(Storage storage, Executor executor, TableMetadata table, Schema schema) {

  /** Plans a read of a snapshot, keeping the statistics of {@code statsFields} with each file. */
  public ScanPlan plan(@Nullable Snapshot snapshot, Filter filter, Set<Integer> statsFields) {
    if (snapshot == null) {
      return ScanPlan.EMPTY;
    }
    ScanPlan plan = plan(ManifestLists.read(storage, snapshot), filter, statsFields, entry -> true);
    // The manifests that were skipped do not tell the size of their files; the summary may.
    boolean onlyData = snapshot.total("delete-files").orElse(-1) == 0;
    long total = onlyData ? snapshot.total("files-size").orElse(0) : 0;
    return new ScanPlan(
        plan.files(), plan.skippedFiles(), Math.max(plan.skippedBytes(), total - plan.bytes()));
  }

  /** Plans a read of the rows that were appended after {@code startId}, up to {@code end}. */
  public ScanPlan planAppends(long startId, Snapshot end, Filter filter, Set<Integer> statsFields) {
    List<Snapshot> range =
        table
            .snapshotsAfter(startId, end)
            .orElseThrow(
                () ->
                    ErrorCode.SNAPSHOT_NOT_FOUND.error(
                        "Snapshot %d is not an ancestor of snapshot %d, or those between them have"
                            + " expired. See the table's history.",
                        startId, end.id()));
    List<Snapshot> appends =
        range.stream().filter(snapshot -> snapshot.operation().equals(Snapshot.APPEND)).toList();
    Set<Long> ids = appends.stream().map(Snapshot::id).collect(toSet());
    List<Manifest> manifests = new ArrayList<>();
    Workers.map(executor, Lists.reverse(appends), this::manifestsAddedBy)
        .forEach(manifests::addAll);
    manifests.removeIf(Manifest::holdsDeletes);
    return plan(
        manifests,
        filter,
        statsFields,
        entry -> entry.status() == ManifestEntry.Status.ADDED && ids.contains(entry.snapshotId()));
  }

  /** Plans a read of the {@code wanted} data files among some manifests. */
  public ScanPlan plan(
      List<Manifest> manifests,
      Filter filter,
      Set<Integer> statsFields,
      Predicate<ManifestEntry> wanted) {
    FileMatcher matcher = new FileMatcher(table, schema, filter);
    List<Manifest> live = manifests.stream().filter(Manifest::mayHaveLiveFiles).toList();
    DeleteIndex deletes =
        indexDeletes(live.stream().filter(Manifest::holdsDeletes).toList(), matcher);
    int[] decoded =
        Stream.of(statsFields, filter.fieldIds(), deletes.equalityIds())
            .flatMap(Set::stream)
            .mapToInt(Integer::intValue)
            .sorted()
            .toArray();
    IntPredicate isDecoded = id -> Arrays.binarySearch(decoded, id) >= 0;
    List<ScanPlan> parts =
        Workers.map(
            executor,
            live.stream().filter(manifest -> !manifest.holdsDeletes()).toList(),
            manifest -> plan(manifest, matcher, deletes, isDecoded, wanted));
    return new ScanPlan(
        parts.stream().flatMap(part -> part.files().stream()).toList(),
        parts.stream().mapToLong(ScanPlan::skippedFiles).sum(),
        parts.stream().mapToLong(ScanPlan::skippedBytes).sum());
  }

  private ScanPlan plan(
      Manifest manifest,
      FileMatcher matcher,
      DeleteIndex deletes,
      IntPredicate statsFields,
      Predicate<ManifestEntry> wanted) {
    Filter outlined =
        TableProperties.PLANNING_CACHE.validOrDefault(table.properties())
            ? matcher.filter()
            : Filter.allRows();
    if (matcher.match(manifest) == Match.NONE || ManifestOutlines.rulesOut(manifest, outlined)) {
      Manifest.Counts counts = manifest.counts();
      return new ScanPlan(
          List.of(), counts == null ? 0 : counts.addedFiles() + counts.existingFiles(), 0);
    }
    List<PlannedFile> files = new ArrayList<>();
    LongSummaryStatistics skipped = new LongSummaryStatistics();
    ManifestOutlines.Recorder outlines = new ManifestOutlines.Recorder(manifest, outlined);
    ManifestReader.sift(
        storage,
        manifest,
        partitionTypeOf(manifest),
        statsFields,
        file -> {
          outlines.add(file);
          boolean isSkipped = matcher.match(file) == Match.NONE;
          if (isSkipped) {
            skipped.accept(file.sizeInBytes());
          }
          return !isSkipped;
        },
        entry -> {
          if (wanted.test(entry)) {
            boolean allMatch = matcher.match(entry.file()) == Match.ALL;
            files.add(new PlannedFile(entry, manifest.path(), deletes.deletesFor(entry), allMatch));
          }
        });
    outlines.finish();
    return new ScanPlan(files, skipped.getCount(), skipped.getSum());
  }

  /**
   * Only partitions rule delete files out. The statistics of an equality delete describe the row
   * that its writer saw, and but for the key columns it also deletes rows that differ.
   */
  private DeleteIndex indexDeletes(List<Manifest> manifests, FileMatcher matcher) {
    List<Manifest> relevant =
        manifests.stream().filter(manifest -> matcher.match(manifest) != Match.NONE).toList();
    List<List<ManifestEntry>> entries = Workers.map(executor, relevant, this::entries);
    DeleteIndex index = new DeleteIndex(table, schema);
    for (int i = 0; i < relevant.size(); i++) {
      for (ManifestEntry entry : entries.get(i)) {
        if (entry.isLive() && matcher.match(entry.file().partition()) != Match.NONE) {
          index.add(entry, relevant.get(i).path());
        }
      }
    }
    return index;
  }

  /** The manifests that a snapshot's own commit wrote, which hold every change that it made. */
  public List<Manifest> manifestsAddedBy(Snapshot snapshot) {
    return ManifestLists.read(storage, snapshot).stream()
        .filter(manifest -> manifest.addedSnapshotId() == snapshot.id())
        .toList();
  }

  /** The entries that a snapshot's own commit added or deleted. */
  public List<ManifestEntry> entriesChangedBy(Snapshot snapshot, IntPredicate statsFields) {
    List<ManifestEntry> changed = new ArrayList<>();
    for (Manifest manifest : manifestsAddedBy(snapshot)) {
      read(
          manifest,
          statsFields,
          entry -> {
            if (entry.snapshotId() == snapshot.id()
                && entry.status() != ManifestEntry.Status.EXISTING) {
              changed.add(entry);
            }
          });
    }
    return changed;
  }

  /** Whether a manifest's summaries leave room for a file of one of these partitions. */
  public boolean mayHoldAny(Manifest manifest, Collection<Partition> partitions) {
    return manifest.mayHoldAny(partitions, partitionTypeOf(manifest));
  }

  /** A manifest's live entries, without their statistics. */
  public List<ManifestEntry> liveEntries(Manifest manifest) {
    List<ManifestEntry> entries = new ArrayList<>();
    read(manifest, id -> false, entries::add);
    return entries.stream().filter(ManifestEntry::isLive).toList();
  }

  /** All of a manifest's entries, deleted ones too, with all their statistics. */
  public List<ManifestEntry> entries(Manifest manifest) {
    List<ManifestEntry> entries = new ArrayList<>();
    read(manifest, id -> true, entries::add);
    return entries;
  }

  public void read(Manifest manifest, IntPredicate statsFields, Consumer<ManifestEntry> sink) {
    ManifestReader.read(storage, manifest, partitionTypeOf(manifest), statsFields, sink);
  }

  private Type.Struct partitionTypeOf(Manifest manifest) {
    return table.partitionType(table.spec(manifest.specId()), schema);
  }
}
