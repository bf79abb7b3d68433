package io.serac.core.upkeep;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.serac.core.commit.ManifestSwap;
import io.serac.core.compaction.CompactionOptions;
import io.serac.core.maintenance.ManifestRewrite;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.SortOrder;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.option.Option;
import io.serac.core.scan.PlannedFile;
import io.serac.core.transform.Bucket;
import io.serac.core.type.Field;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** The checks of main's data files and manifests. */
record FileChecks(Patient patient) {
  private static final String REWRITE = "rewrite_data_files";

  /** A file is small below this part of the target size. Joining larger ones speeds no scan up. */
  private static final int SMALL_DIVISOR = 8;

  private static final int MAX_DEPTH = 4;
  private static final int SPARE_MANIFESTS = 20;

  Finding clustering() {
    TableMetadata table = patient.table();
    if (!table.sortOrder().isSorted()) {
      return Finding.ok("The table has no sort order.");
    }
    SortOrder.Key first = table.sortOrder().keys().get(0);
    Field column = table.schema().field(first.sourceId());
    String name = table.schema().nameOf(column.id());
    if (first.transform() instanceof Bucket) {
      return Finding.ok("Sorting by a hash of " + name + " gives files no ranges.");
    }
    List<Overlaps.Pile> piles =
        Patient.byPartition(patient.movableFiles().stream()).stream()
            .flatMap(files -> new Overlaps(column).piles(files, table.sortOrder().id()).stream())
            .toList();
    int depth = piles.stream().mapToInt(Overlaps.Pile::depth).max().orElse(0);
    String detail = "Up to " + depth + " sorted runs overlap on " + name + ".";
    if (depth <= MAX_DEPTH) {
      return Finding.ok(detail);
    }
    String options = SqlText.options(ImmutableMap.of(CompactionOptions.REWRITE_ALL, true));
    return Finding.fix(
        detail,
        rewriting(options),
        new Rewrite(
            patient,
            piles.stream()
                .filter(pile -> pile.depth() > MAX_DEPTH)
                .map(Overlaps.Pile::files)
                .toList(),
            2));
  }

  Finding smallFiles() {
    long limit = patient.shop().targetFileSize(patient.table()) / SMALL_DIVISOR;
    List<PlannedFile> small =
        patient.movableFiles().stream().filter(file -> file.file().sizeInBytes() < limit).toList();
    Rewrite rewrite =
        new Rewrite(
            patient,
            Patient.byPartition(small.stream()).stream()
                .map(Tiers::choose)
                .filter(group -> !group.isEmpty())
                .toList(),
            2);
    String detail =
        String.format(
            Locale.ROOT,
            "%d of %d data files are below %d bytes, and %d are worth joining.",
            small.size(),
            patient.files().get().size(),
            limit,
            rewrite.fileCount());
    String options = SqlText.options(ImmutableMap.of(CompactionOptions.MIN_SIZE, limit));
    return verdict(detail, options, rewrite);
  }

  Finding deletedRows() {
    double limit = MaintenanceProperties.DELETED_SHARE.from(patient.table().properties());
    List<PlannedFile> files = patient.files().get();
    ToDoubleFunction<PlannedFile> share = deletedShares(files);
    List<PlannedFile> worn =
        patient.movableFiles().stream()
            .filter(file -> share.applyAsDouble(file) >= limit)
            .sorted(Comparator.comparingDouble(share).reversed())
            .toList();
    String detail =
        String.format(
            Locale.ROOT,
            "%.0f of %d stored rows are deleted, and %d files have lost %.0f%% or more.",
            files.stream().mapToDouble(file -> share.applyAsDouble(file) * rows(file)).sum(),
            files.stream().mapToLong(FileChecks::rows).sum(),
            worn.size(),
            100 * limit);
    Map<Option<?>, Object> options = new LinkedHashMap<>();
    options.put(CompactionOptions.MIN_SIZE, 0);
    options.put(CompactionOptions.DELETE_RATIO, limit);
    // The procedure's ratio counts only the deletes that belong to one file.
    if (worn.stream()
        .flatMap(file -> file.deletes().stream())
        .anyMatch(each -> !each.exclusive())) {
      options.put(CompactionOptions.DELETE_FILES, 1);
    }
    return verdict(
        detail, SqlText.options(options), new Rewrite(patient, Lists.transform(worn, List::of), 1));
  }

  /** A delete file that several data files share is taken to hit their rows evenly. */
  private static ToDoubleFunction<PlannedFile> deletedShares(List<PlannedFile> files) {
    Map<ContentFile.Key, Long> covered = new HashMap<>();
    for (PlannedFile file : files) {
      file.deletes().forEach(delete -> covered.merge(delete.file().key(), rows(file), Long::sum));
    }
    return file ->
        Math.min(
            1,
            file.deletes().stream()
                .map(PlannedFile.PlannedDelete::file)
                .mapToDouble(
                    delete ->
                        (double) delete.recordCount()
                            / Math.max(1, covered.getOrDefault(delete.key(), 0L)))
                .sum());
  }

  private static long rows(PlannedFile file) {
    return file.file().recordCount();
  }

  private Finding verdict(String detail, String options, Rewrite rewrite) {
    return rewrite.groups().isEmpty()
        ? Finding.ok(detail)
        : Finding.fix(detail, rewriting(options), rewrite);
  }

  private String rewriting(String options) {
    return patient.table().sortOrder().isSorted()
        ? patient.sql().call(REWRITE, "strategy => 'sort'", options)
        : patient.sql().call(REWRITE, options);
  }

  Finding manifests() {
    TableMetadata table = patient.table();
    ManifestRewrite rewrite =
        new ManifestRewrite(
            table, patient.planner().storage(), table.defaultSpecId(), Optional.empty());
    int count = rewrite.sources().size();
    if (count <= SPARE_MANIFESTS + 2 * rewrite.plannedCount()) {
      return Finding.ok(
          "Rewriting would spare " + Math.max(0, count - rewrite.plannedCount()) + " manifests.");
    }
    return Finding.fix(
        count + " manifests would fit into " + rewrite.plannedCount() + ".",
        patient.sql().call("rewrite_manifests"),
        Remedy.whole(
            rewrite.sources().stream().mapToLong(Manifest::length).sum(),
            () -> {
              ManifestSwap swap = rewrite.write(patient.shop().cluster());
              patient.shop().commit(swap);
              return "Rewrote " + count + " manifests as " + swap.written().size() + ".";
            }));
  }
}
