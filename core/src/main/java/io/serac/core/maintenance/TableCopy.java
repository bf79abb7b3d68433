package io.serac.core.maintenance;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.serac.core.codec.MetadataJson;
import io.serac.core.codec.RelocatedAvro;
import io.serac.core.codec.RelocatedAvro.DeleteFile;
import io.serac.core.codec.RelocatedJson;
import io.serac.core.commit.Environment;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;
import io.serac.core.storage.Workers;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stages a table's metadata and position deletes with other paths in them. It changes no file. */
public record TableCopy(
    Environment environment,
    VersionRange range,
    Relocation relocation,
    PositionRewriter positions,
    Cluster cluster,
    int maxLocalFiles) {
  private static final Logger LOG = LoggerFactory.getLogger(TableCopy.class);
  private static final int MAX_TASKS = 256;

  /** Rewrites a position delete file that is in a data format, which only an engine knows. */
  public interface PositionRewriter extends Serializable {
    DeleteFile rewrite(ContentFile file, String stagedPath, Relocation relocation);
  }

  /** The counts are of the rewritten files that the copy gains. */
  public record Outcome(
      String latestVersion, Optional<String> fileList, int manifests, int deleteFiles) {}

  private record Job(FileSet.Entries entries, Map<String, DeleteFile> deletes, boolean isNew)
      implements Serializable {}

  /** Where to stage: never among other files, which could be a table's. */
  public static String stagingFolder(
      Environment environment, TableMetadata table, Optional<String> requested) {
    return requested
        .filter(folder -> folder.isBlank() || environment.storage().list(folder).isEmpty())
        .orElseGet(
            () ->
                requested.orElse(Locations.metadataFolder(table))
                    + "/copy-table-staging-"
                    + environment.newUuid());
  }

  public Outcome stage(boolean listsFiles) {
    TableMetadata end = range.end();
    List<String> versions = stageVersions();
    Map<String, Manifest> copied = new Manifests(environment).ofReadable(range.copiedSnapshots());
    // A new list needs the length of each rewritten manifest, even of one that was copied before.
    List<FileSet.Entries> listed =
        entriesOf(end, new Manifests(environment).of(range.addedSnapshots()));
    List<FileSet.Entries> added =
        listed.stream().filter(each -> !copied.containsKey(each.manifest().path())).toList();
    LOG.info("Rewriting {} manifests of {}", listed.size(), end.location());

    Map<String, DeleteFile> deletes = stageDeletes(listed);
    Map<String, Long> lengths = stageManifests(listed, deletes, copied.keySet());
    Storage storage = environment.storage();
    Workers.forEach(
        environment.executor(),
        range.addedSnapshots().stream()
            .map(Snapshot::manifestList)
            .filter(Objects::nonNull)
            .toList(),
        list ->
            storage.write(
                relocation.stagedAt(list),
                RelocatedAvro.list(storage, list, relocation::targetOf, lengths)));

    List<FileSet.Entries> earlier =
        range.start().map(start -> entriesOf(start, copied)).orElse(List.of());
    Set<String> addedDeletes = new HashSet<>(deletes.keySet());
    filesOfEarlier(earlier.stream().filter(each -> each.manifest().holdsDeletes()))
        .forEach(addedDeletes::remove);
    return new Outcome(
        Place.nameOf(requireNonNull(end.file())),
        listsFiles ? Optional.of(writeList(earlier, added, versions)) : Optional.empty(),
        added.size(),
        addedDeletes.size());
  }

  private static List<FileSet.Entries> entriesOf(
      TableMetadata table, Map<String, Manifest> manifests) {
    return manifests.values().stream().map(each -> FileSet.Entries.of(table, each)).toList();
  }

  /** The last version must move whole. Those before it are history, and may be gone. */
  private List<String> stageVersions() {
    Storage storage = environment.storage();
    TableMetadata end = range.end();
    relocation.targetOf(end.location());
    relocation.properties(end, relocation::targetOf);
    List<String> files =
        range.files().stream()
            .filter(
                file ->
                    file.equals(end.file()) || (relocation.covers(file) && storage.exists(file)))
            .toList();
    Workers.forEach(
        environment.executor(),
        files,
        file -> {
          Map<String, String> properties =
              relocation.properties(MetadataJson.read(storage, file), relocation::moved);
          storage.write(
              relocation.stagedAt(file),
              RelocatedJson.metadata(storage, file, relocation::moved, properties));
        });
    return files;
  }

  private Map<String, DeleteFile> stageDeletes(List<FileSet.Entries> manifests) {
    Map<String, ContentFile> byPath = new ConcurrentHashMap<>();
    Workers.forEach(
        environment.executor(),
        manifests,
        each -> positionDeletes(each).forEach(file -> byPath.putIfAbsent(file.path(), file)));
    List<ContentFile> files = List.copyOf(byPath.values());
    Relocation paths = relocation;
    PositionRewriter rewriter = positions;
    // Rewriting a file takes about as long as rewriting a hundred manifest entries.
    List<DeleteFile> staged =
        map(
            files,
            100L * files.size(),
            (storage, file) -> {
              Draft draft = Draft.of(storage, paths.stagedAt(file.path()));
              if (!file.isVector()) {
                DeleteFile rewritten = rewriter.rewrite(file, draft.path(), paths);
                draft.finish();
                return rewritten;
              }
              byte[] puffin = RelocatedJson.puffin(storage, file.path(), paths::moved);
              draft.finishWith(puffin);
              return new DeleteFile(puffin.length, null);
            });
    return zip(Lists.transform(files, ContentFile::path), staged);
  }

  private Stream<ContentFile> positionDeletes(FileSet.Entries entries) {
    return entries.manifest().holdsDeletes()
        ? entries.files(environment.storage()).stream()
            .filter(file -> file.content() == ContentFile.Content.POSITION_DELETES)
        : Stream.empty();
  }

  /** Returns each one's new length. */
  private Map<String, Long> stageManifests(
      List<FileSet.Entries> manifests, Map<String, DeleteFile> deletes, Set<String> copied) {
    List<Job> jobs =
        Workers.map(
            environment.executor(),
            manifests,
            each ->
                new Job(
                    each,
                    Maps.toMap(
                        positionDeletes(each).map(ContentFile::path).iterator(),
                        path -> requireNonNull(deletes.get(path))),
                    !copied.contains(each.manifest().path())));
    Relocation paths = relocation;
    List<Long> lengths =
        map(
            jobs,
            FileSet.sizeOf(manifests),
            (storage, job) -> {
              job.entries().files(storage).forEach(file -> paths.targetOf(file.path()));
              String path = job.entries().manifest().path();
              byte[] bytes = RelocatedAvro.manifest(storage, path, paths::moved, job.deletes());
              if (job.isNew()) {
                Draft.of(storage, paths.stagedAt(path)).finishWith(bytes);
              }
              return (long) bytes.length;
            });
    return zip(Lists.transform(manifests, each -> each.manifest().path()), lengths);
  }

  /** Runs on the cluster if the items stand for many files. */
  private <T, R> List<R> map(List<T> items, long files, Cluster.Task<T, R> task) {
    if (files <= maxLocalFiles) {
      return Workers.map(
          environment.executor(), items, item -> task.run(environment.storage(), item));
    }
    List<List<T>> lots =
        Lists.partition(items, 1 + items.size() / MAX_TASKS).stream().map(List::copyOf).toList();
    return cluster
        .map(lots, (storage, lot) -> lot.stream().map(item -> task.run(storage, item)).toList())
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  private static <T> Map<String, T> zip(List<String> paths, List<T> values) {
    return Streams.zip(paths.stream(), values.stream(), Map::entry)
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** Those of a manifest that has expired since are unknown, and so are copied again. */
  private Stream<String> filesOfEarlier(Stream<FileSet.Entries> manifests) {
    return manifests
        .flatMap(each -> new FileSet.Abandoned(each).read(environment.storage()))
        .map(TableFile::path);
  }

  /** Metadata comes last, so that a copy made in this order is never a table with missing files. */
  private String writeList(
      List<FileSet.Entries> earlier, List<FileSet.Entries> added, List<String> versions) {
    String path = relocation.staging() + "/file-list";
    try (CopyList list = new CopyList(environment.storage(), relocation, path)) {
      filesOfEarlier(earlier.stream()).forEach(list::skip);
      range
          .start()
          .map(TableFile::namedBy)
          .orElse(List.of())
          .forEach(file -> list.skip(file.path()));
      for (FileSet.Entries each : added) {
        each.read(environment.storage())
            .forEach(file -> list.add(file.path(), file.kind() == TableFile.Kind.POSITION_DELETES));
        list.add(each.manifest().path(), true);
      }
      for (TableFile file : TableFile.namedBy(range.end())) {
        boolean isList = file.kind() == TableFile.Kind.MANIFEST_LIST;
        // No result rests on the others, and another engine may have deleted them as orphans.
        if (isList || environment.storage().exists(file.path())) {
          list.add(file.path(), isList);
        }
      }
      versions.forEach(file -> list.add(file, true));
    }
    return path;
  }
}
