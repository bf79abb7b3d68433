package io.serac.core.erase;

import com.google.common.collect.Streams;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.maintenance.Cleanup;
import io.serac.core.maintenance.FileSet;
import io.serac.core.maintenance.OrphanRule;
import io.serac.core.maintenance.Orphans;
import io.serac.core.maintenance.Place;
import io.serac.core.maintenance.Sweep;
import io.serac.core.maintenance.TableFile;
import io.serac.core.maintenance.Tally;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Searches the files in a table's folder that no version of it ever named. A young one may be a
 * running writer's, so it is only reported.
 *
 * @param known says which paths have been dealt with otherwise
 */
record Strays(
    Cleanup cleanup,
    Eraser eraser,
    FolderNames folders,
    Predicate<String> known,
    long olderThanMillis) {
  private static final int MAX_FILES = 200_000;
  private static final Pattern TABLE_FILE =
      Pattern.compile("\\.(parquet|orc|avro|puffin|stats|serac|metadata\\.json(\\.gz)?)$");

  List<Step> erase(Supplier<TableMetadata> latest) {
    List<Step> steps = new ArrayList<>();
    TableMetadata table = latest.get();
    Place location = cleanup.spellings().place(table.location());
    Stream.of(Locations.dataFolder(table), Locations.metadataFolder(table))
        .filter(folder -> !location.holds(cleanup.spellings().place(folder)))
        .forEach(
            folder ->
                steps.add(
                    Step.left(folder, "Not searched for orphans: other tables may share it.")));
    try {
      Tally tally =
          new Orphans(cleanup, Optional.empty(), Optional.empty(), Sweep.Mismatch.IGNORE, 0)
              .remove(latest, (sweep, below, needed) -> sweep(table, below, needed, steps));
      Step.deleted("orphans", tally.total()).forEach(steps::add);
    } catch (SeracException e) {
      if (e.code() != ErrorCode.UNSAFE_CLEANUP) {
        throw e;
      }
      steps.add(Step.left(table.location(), "Not searched for orphans. " + e.getMessage()));
    }
    return steps;
  }

  private Tally sweep(
      TableMetadata table, FileSet.Below below, Supplier<List<FileSet>> needed, List<Step> steps) {
    Tally all = list(below, Long.MAX_VALUE, needed);
    if (all.total() > all.paths().size()) {
      steps.add(
          Step.left(
              below.folder(), "It has too many orphans to search. Run remove_orphan_files first."));
    }
    Map<String, Eraser.Finding> suspects =
        search(table, all.paths().stream().filter(known.negate()).toList());
    Set<String> old =
        suspects.isEmpty() ? Set.of() : Set.copyOf(list(below, olderThanMillis, needed).paths());
    List<TableFile> doomed = new ArrayList<>();
    suspects.forEach(
        (path, finding) -> {
          if (!TABLE_FILE.matcher(path).find()) {
            steps.add(Step.left(path, "Not searched: it is of no kind that a table has."));
          } else if (old.contains(path)) {
            doomed.add(new TableFile(path, TableFile.Kind.OTHER));
          } else {
            steps.add(
                Step.left(
                    path,
                    (finding == Eraser.Finding.MATCH ? "It holds" : "It may tell of")
                        + " matching rows, but may belong to a running writer. Erase again later."));
          }
        });
    Sweep deletion =
        new Sweep(below.rule().ownership(), Sweep.Mismatch.IGNORE, Sweep.Effect.ERASE, 0);
    return cleanup.sweeper().sweep(deletion, FileSet.named(doomed), needed);
  }

  private Tally list(FileSet.Below below, long cutoff, Supplier<List<FileSet>> needed) {
    OrphanRule rule = below.rule();
    OrphanRule aged =
        new OrphanRule(
            rule.ownership(), rule.neighbours(), cutoff, rule.hintedVersion(), rule.index());
    Sweep listing =
        new Sweep(rule.ownership(), Sweep.Mismatch.IGNORE, Sweep.Effect.DRY_RUN, MAX_FILES);
    return cleanup
        .sweeper()
        .sweep(listing, List.of(new FileSet.Below(below.folder(), aged)), needed);
  }

  /** The files that are not known to be clean. */
  private Map<String, Eraser.Finding> search(TableMetadata table, List<String> paths) {
    Place metadata = cleanup.spellings().place(Locations.metadataFolder(table));
    Map<String, Eraser.Finding> findings = new TreeMap<>();
    List<ContentFile> files = new ArrayList<>();
    for (String path : paths) {
      Optional<ContentFile.Format> format =
          Stream.of(ContentFile.Format.PARQUET, ContentFile.Format.ORC, ContentFile.Format.AVRO)
              .filter(each -> path.endsWith(each.extension()))
              .findFirst();
      if (format.isEmpty()
          || metadata.holds(cleanup.spellings().place(path))
          || folders.mayTell(FolderNames.in(path))) {
        findings.put(path, Eraser.Finding.UNKNOWN);
      } else {
        files.add(Eraser.unlisted(path, format.get(), Storage.UNKNOWN_LENGTH));
      }
    }
    Streams.forEachPair(
        files.stream().map(ContentFile::path), eraser.search(files).stream(), findings::put);
    findings.values().removeAll(EnumSet.of(Eraser.Finding.CLEAN, Eraser.Finding.MISSING));
    return findings;
  }
}
