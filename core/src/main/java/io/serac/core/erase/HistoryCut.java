package io.serac.core.erase;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import io.serac.core.codec.ManifestLists;
import io.serac.core.commit.Environment;
import io.serac.core.commit.Operation;
import io.serac.core.commit.Reissue;
import io.serac.core.commit.Staging;
import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.Pin;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Requirement;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.scan.PlannedFile;
import io.serac.core.type.Schema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An erasure's one atomic step: each ref with traces gets a snapshot without any, and every
 * snapshot with traces expires. It is worked out on the version that it commits on, so it also
 * covers what others wrote meanwhile.
 */
final class HistoryCut implements Operation {
  private final TableMetadata seen;
  private final Survey survey;
  private final Eraser eraser;
  private final Map<Source, Eraser.Copy> copies = new HashMap<>();
  private @Nullable Outcome outcome;

  /** What the last plan found in {@code base}, and did about it. */
  record Outcome(TableMetadata base, Traces traces, FolderNames folders, List<Step> steps) {}

  /** All that decides a copy's content. Refs that agree in it share the copy. */
  private record Source(
      String path,
      @Nullable Long firstRowId,
      long sequenceNumber,
      Set<ContentFile.Key> deletes,
      int schemaId) {
    static Source of(PlannedFile file, Schema schema) {
      return new Source(
          file.path(),
          file.file().firstRowId(),
          file.entry().dataSequenceNumber(),
          file.deleteKeys(),
          schema.id());
    }
  }

  private record Reissued(long snapshotId, long erasedRows) {}

  HistoryCut(TableMetadata seen, Survey survey, Eraser eraser) {
    this.seen = seen;
    this.survey = survey;
    this.eraser = eraser;
  }

  Outcome outcome() {
    return requireNonNull(outcome);
  }

  static List<String> refsWith(Traces traces, TableMetadata table) {
    return table.refs().keySet().stream()
        .filter(name -> traces.snapshotIds().contains(table.snapshotOf(name).id()))
        .sorted(
            Comparator.comparing((String name) -> !name.equals(Ref.MAIN))
                .thenComparing(name -> name))
        .toList();
  }

  @Override
  public Proposal plan(TableMetadata base, Staging staging) {
    List<Requirement> requirements = new ArrayList<>(Requirement.sameLayout(seen));
    if (base.formatVersion() != seen.formatVersion()
        || requirements.stream().anyMatch(each -> each.breach(base).isPresent())) {
      throw ErrorCode.COMMIT_CONFLICT.error(
          "The table at %s was redefined while rows were being erased. Nothing was committed; run"
              + " it again.",
          base.location());
    }
    // A catalog that applies the updates itself must see the refs that they were derived from.
    base.refs()
        .forEach((name, ref) -> requirements.add(new Requirement.RefAt(name, ref.snapshotId())));

    Traces traces = survey.of(base);
    List<Update> updates = new ArrayList<>();
    List<Step> steps = new ArrayList<>();
    Map<List<?>, Reissued> byState = new HashMap<>();
    TableMetadata next = base;
    for (String name : refsWith(traces, base)) {
      Ref ref = requireNonNull(base.refs().get(name));
      Schema schema = Pin.ofRef(base, name).schema();
      List<?> state = List.of(ref.snapshotId(), schema.id());
      Reissued reissued = byState.get(state);
      if (reissued == null) {
        List<Eraser.Copy> made = new ArrayList<>();
        Proposal proposal = reissue(base, name, schema, traces, staging, made).plan(next, staging);
        next = proposal.applyTo(next, staging.environment().time().nowMillis());
        updates.addAll(proposal.updates());
        long rows = made.stream().mapToLong(Eraser.Copy::erasedRows).sum();
        reissued = new Reissued(next.snapshotOf(name).id(), rows);
        byState.put(state, reissued);
      } else {
        updates.add(new Update.SetRef(name, ref.movedTo(reissued.snapshotId())));
      }
      String detail = (ref.isBranch() ? "branch" : "tag") + " at snapshot " + reissued.snapshotId();
      steps.add(new Step(Step.Action.REWROTE, name, reissued.erasedRows(), detail));
    }

    // Statistics may be carried from snapshot to snapshot, and keep what was deleted on the way.
    base.statistics().keySet().forEach(id -> updates.add(new Update.RemoveStatistics(id)));
    base.partitionStatistics()
        .keySet()
        .forEach(id -> updates.add(new Update.RemovePartitionStatistics(id)));
    if (!traces.snapshotIds().isEmpty()) {
      updates.add(new Update.RemoveSnapshots(traces.snapshotIds()));
    }
    traces
        .snapshotIds()
        .forEach(id -> steps.add(new Step(Step.Action.EXPIRED, id.toString(), null, null)));
    FolderNames folders =
        traces.folders().keeping(copies.values().stream().flatMap(copy -> copy.files().stream()));
    outcome = new Outcome(base, traces, folders, steps);
    return new Proposal(requirements, updates);
  }

  private Reissue reissue(
      TableMetadata base,
      String ref,
      Schema schema,
      Traces traces,
      Staging staging,
      List<Eraser.Copy> made) {
    Environment environment = staging.environment();
    List<Manifest> manifests = ManifestLists.read(environment.storage(), base.snapshotOf(ref));
    Predicate<Manifest> hasTraces = manifest -> traces.manifests().contains(manifest.path());
    boolean deletesLeave = manifests.stream().filter(Manifest::holdsDeletes).anyMatch(hasTraces);
    List<PlannedFile> files =
        environment
            .planner(base, schema)
            .plan(
                manifests.stream()
                    .filter(hasTraces.or(manifest -> deletesLeave || manifest.holdsDeletes()))
                    .toList(),
                Filter.allRows(),
                Set.of(),
                entry -> true)
            .files();

    Set<String> folded = losingRowsByKey(files, traces);
    List<PlannedFile> replaced = new ArrayList<>();
    List<PlannedFile> remarked = new ArrayList<>();
    for (PlannedFile file : files) {
      if (traces.files().contains(file.path()) || folded.contains(file.path())) {
        replaced.add(file.withoutStats());
      } else if (!leavingDeletes(file, traces, false).isEmpty()) {
        remarked.add(file);
      }
    }
    List<PlannedFile> uncopied =
        replaced.stream().filter(file -> !copies.containsKey(Source.of(file, schema))).toList();
    Streams.forEachPair(
        uncopied.stream().map(file -> Source.of(file, schema)),
        eraser.copy(schema, uncopied).stream(),
        copies::put);
    replaced.forEach(file -> made.add(requireNonNull(copies.get(Source.of(file, schema)))));
    return new Reissue(
        ref,
        schema,
        replaced,
        made.stream().flatMap(copy -> copy.files().stream()).toList(),
        remarked,
        Sets.union(traces.manifests(), traces.files()),
        eraser.deleteFiles());
  }

  /** The files from which an equality delete that must leave removes rows, which must stay gone. */
  private Set<String> losingRowsByKey(List<PlannedFile> files, Traces traces) {
    List<PlannedFile> reached =
        files.stream()
            .filter(file -> !traces.files().contains(file.path()))
            .map(file -> file.withDeletes(leavingDeletes(file, traces, true)).withoutStats())
            .filter(file -> !file.deletes().isEmpty())
            .toList();
    List<Boolean> lose = eraser.loseRows(reached);
    return IntStream.range(0, reached.size())
        .filter(lose::get)
        .mapToObj(i -> reached.get(i).path())
        .collect(toSet());
  }

  private static List<PlannedFile.PlannedDelete> leavingDeletes(
      PlannedFile file, Traces traces, boolean byEquality) {
    return file.deletes().stream()
        .filter(delete -> delete.isByEquality() == byEquality)
        .filter(delete -> traces.files().contains(delete.file().path()))
        .toList();
  }
}
