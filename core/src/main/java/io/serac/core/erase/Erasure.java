package io.serac.core.erase;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Streams;
import io.serac.core.commit.Operation;
import io.serac.core.error.SeracException;
import io.serac.core.keyed.DeletedKeys;
import io.serac.core.maintenance.Cleanup;
import io.serac.core.maintenance.FormerVersions;
import io.serac.core.maintenance.Ownership;
import io.serac.core.maintenance.Place;
import io.serac.core.maintenance.Remnants;
import io.serac.core.maintenance.TableFile;
import io.serac.core.maintenance.Tally;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Removes the rows that match a condition for good: one commit, then the deletion of every file
 * that it left unneeded. It keeps no record of its own. The old metadata files, which go last, tell
 * a later run what an interrupted one still had to delete.
 */
public record Erasure(Cleanup cleanup, TableMetadata seen, Eraser eraser) {
  private static final Duration ORPHAN_AGE = Duration.ofDays(3);

  /** The refs and snapshots that {@link #run} would change. */
  public List<Step> preview() {
    Traces traces = new Survey(cleanup.environment(), seen, eraser).of(seen);
    return Stream.concat(
            HistoryCut.refsWith(traces, seen).stream()
                .map(ref -> new Step(Step.Action.WOULD_REWRITE, ref, null, null)),
            traces.snapshotIds().stream()
                .map(id -> new Step(Step.Action.WOULD_EXPIRE, id.toString(), null, null)))
        .toList();
  }

  /** {@code orphansOlderThan} is a time before which no running writer made a file. */
  public List<Step> run(
      Consumer<Operation> commit,
      Supplier<TableMetadata> latest,
      Optional<Instant> orphansOlderThan) {
    HistoryCut cut = new HistoryCut(seen, new Survey(cleanup.environment(), seen, eraser), eraser);
    commit.accept(cut);
    HistoryCut.Outcome outcome = cut.outcome();
    List<Step> steps = new ArrayList<>(outcome.steps());

    Storage storage = cleanup.environment().storage();
    TableMetadata table = latest.get();
    FormerVersions former = FormerVersions.of(storage, table, outcome.base());
    Remnants remnants = new Remnants(cleanup, outcome.base(), table, former);
    steps.addAll(stillListed(table, outcome));
    steps.addAll(rememberedKeys(table));
    String index = Locations.indexFolder(table);
    steps.addAll(deleteIndex(index));
    Ownership ownership;
    try {
      ownership = Ownership.of(table, cleanup.spellings());
    } catch (SeracException e) {
      String reason = String.valueOf(e.getMessage());
      steps.addAll(unreached(remnants.contentAt(path -> true), outcome, reason));
      steps.add(Step.left(table.location(), "Old metadata and orphans stay. " + reason));
      return steps;
    }

    Tally content = remnants.deleteContent(ownership);
    if (content.spared() > 0) {
      steps.addAll(
          unreached(
              remnants.contentAt(path -> !ownership.mayDelete(cleanup.spellings().place(path))),
              outcome,
              "It is borrowed, or lies outside the table's folders."));
    }
    Tally metadata = remnants.deleteMetadata(ownership);
    long cutoff =
        orphansOlderThan
            .map(Instant::toEpochMilli)
            .orElse(cleanup.environment().time().nowMillis() - ORPHAN_AGE.toMillis());
    Set<Place> versions = former.all().stream().map(cleanup.spellings()::place).collect(toSet());
    Place indexPlace = cleanup.spellings().place(index);
    Predicate<Place> known = place -> versions.contains(place) || indexPlace.holds(place);
    steps.addAll(
        new Strays(
                cleanup,
                eraser,
                outcome.folders(),
                path -> known.test(cleanup.spellings().place(path)),
                cutoff)
            .erase(latest));
    remnants.deleteEmptyFolders(ownership);
    long deletedVersions = former.delete(storage, ownership, table, commit);
    if (metadata.spared() > 0 || deletedVersions < former.stale().size()) {
      steps.add(Step.left(table.location(), "Some old metadata lies outside the table's folders."));
    }
    new TreeMap<>(content.plus(metadata, 0).counts())
        .forEach((kind, count) -> Step.deleted(nameOf(kind), count).forEach(steps::add));
    Step.deleted("metadata files", deletedVersions).forEach(steps::add);
    return steps;
  }

  private static String nameOf(TableFile.Kind kind) {
    return switch (kind) {
      case DATA -> "data files";
      case POSITION_DELETES -> "position delete files";
      case EQUALITY_DELETES -> "equality delete files";
      case MANIFEST -> "manifests";
      case MANIFEST_LIST -> "manifest lists";
      case STATISTICS -> "statistics files";
      case OTHER -> "row move files";
    };
  }

  /** A REST catalog cannot be told to refuse a commit because a snapshot was staged meanwhile. */
  private List<Step> stillListed(TableMetadata table, HistoryCut.Outcome outcome) {
    return table.snapshots().values().stream()
        .filter(each -> !outcome.base().snapshots().containsKey(each.id()))
        .filter(each -> outcome.traces().snapshotIds().contains(each.parentId()))
        .map(each -> Step.left(Long.toString(each.id()), "It was staged meanwhile. Erase again."))
        .toList();
  }

  /** A remembered delete holds little but its key, so a condition on other columns misses it. */
  private List<Step> rememberedKeys(TableMetadata table) {
    return DeletedKeys.areStoredIn(table)
            && !table.schema().identifierIds().containsAll(eraser.fieldIds())
        ? List.of(
            Step.left(
                DeletedKeys.BRANCH,
                "A remembered delete may hold the key of an erased row. Erase by the key too."))
        : List.of();
  }

  /** The index holds hashes of keys. It is only a short cut, so it may always go. */
  private List<Step> deleteIndex(String folder) {
    Storage storage = cleanup.environment().storage();
    List<String> files = storage.walk(folder).map(file -> folder + "/" + file.name()).toList();
    if (files.isEmpty()) {
      return List.of();
    }
    for (SeracException failure : storage.deleteAll(files).values()) {
      throw failure;
    }
    storage.deleteFolder(folder);
    return Step.deleted("index files", files.size()).toList();
  }

  /** Those of some files that may not be deleted in which the values may be. */
  private List<Step> unreached(List<ContentFile> files, HistoryCut.Outcome outcome, String reason) {
    Map<Boolean, List<ContentFile>> byTraces =
        files.stream()
            .collect(
                Collectors.partitioningBy(file -> outcome.traces().files().contains(file.path())));
    // An interrupted run may have unlisted the others.
    List<ContentFile> others =
        requireNonNull(byTraces.get(false)).stream().filter(file -> !file.isVector()).toList();
    List<ContentFile> left = new ArrayList<>(requireNonNull(byTraces.get(true)));
    Streams.forEachPair(
        others.stream(),
        eraser.search(others).stream(),
        (file, finding) -> {
          if (finding == Eraser.Finding.MATCH || finding == Eraser.Finding.UNKNOWN) {
            left.add(file);
          }
        });
    return left.stream().map(file -> Step.left(file.path(), reason)).toList();
  }
}
