package io.serac.core.keyed;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.Locations;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.Storage;
import io.serac.core.type.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * The runs that a table's index folder holds at one moment, matched with a list of its data files.
 * Nothing refers to them, and any may go at any time: a file that no run covers is scanned.
 */
public final class RecordIndex {
  private static final long STRAY_MILLIS = Duration.ofDays(1).toMillis();

  /** A run is merged with all smaller ones once those hold this many times its rows. */
  private static final int MERGE_FACTOR = 3;

  private final Storage storage;
  private final TableMetadata table;
  private final String folder;
  private final String encoding;
  private final List<Storage.Listed> listing;
  private final List<RunFile> complete = new ArrayList<>();
  private final Map<String, Coverage> used = new LinkedHashMap<>();
  private final Map<Run.Covered, Integer> uncovered = new LinkedHashMap<>();

  public RecordIndex(
      Storage storage, TableMetadata table, List<Field> key, List<ContentFile> files) {
    this.storage = storage;
    this.table = table;
    this.folder = Locations.indexFolder(table);
    this.encoding = KeyHasher.encoding(table, key);
    this.listing = storage.list(folder);
    Map<String, Long> lengths =
        listing.stream().collect(toMap(this::pathOf, Storage.Listed::length));
    listing.stream()
        .filter(file -> file.name().endsWith(RunFile.SUFFIX))
        .flatMap(file -> RunFile.read(storage, folder, file).stream())
        .filter(
            file ->
                file.run().shardFiles().stream()
                    .allMatch(shard -> lengths.getOrDefault(shard.path(), 0L) == shard.length()))
        // Every process prefers the same of two runs that overlap, so not both are deleted.
        .sorted(
            Comparator.comparingLong((RunFile file) -> -file.sequenceNumber())
                .thenComparingLong(file -> -file.run().size())
                .thenComparing(RunFile::path))
        .forEach(complete::add);
    for (int i = 0; i < files.size(); i++) {
      if (uncovered.put(Run.Covered.of(files.get(i)), i) != null) {
        throw ErrorCode.CORRUPT_FILE.error(
            "The table lists %s twice, so its keys are not unique. Write it anew with INSERT OVERWRITE.",
            files.get(i).path());
      }
    }
    complete.stream()
        .filter(file -> file.encoding().equals(encoding))
        .forEach(file -> use(file.path(), file.run()));
  }

  private void use(String path, Run run) {
    Map<Integer, Integer> numbers = new HashMap<>();
    for (int i = 0; i < run.files().size(); i++) {
      Integer number = uncovered.remove(run.files().get(i));
      if (number != null) {
        numbers.put(i, number);
      }
    }
    if (!numbers.isEmpty()) {
      used.put(path, new Coverage(run, numbers));
    }
  }

  public List<Coverage> runs() {
    return List.copyOf(used.values());
  }

  /** The numbers of the files that no run covers. */
  public List<Integer> uncovered() {
    return List.copyOf(uncovered.values());
  }

  /** Takes a run of uncovered files in. One that is on storage then stays in the index. */
  public void add(Run run) {
    use(run.shardFiles().isEmpty() ? "" : publish(storage, table, encoding, run), run);
  }

  /** Makes a stored run part of the index of a version in which its files are live. */
  public static void publish(Storage storage, TableMetadata table, List<Field> key, Run run) {
    publish(storage, table, KeyHasher.encoding(table, key), run);
  }

  private static String publish(Storage storage, TableMetadata table, String encoding, Run run) {
    String path = Locations.indexFolder(table) + "/" + UUID.randomUUID() + RunFile.SUFFIX;
    new RunFile(path, encoding, table.lastSequenceNumber(), run).write(storage);
    return path;
  }

  /**
   * Keeps the runs few and their entries mostly live, and deletes what is of no use. An entry's run
   * grows fourfold each time that it is merged. The list must hold all of main's files.
   */
  public void tidy(Function<List<Coverage>, Run> merger, long nowMillis) {
    List<RunFile> merged = dueForMerging();
    if (!merged.isEmpty()) {
      List<Coverage> inputs =
          merged.stream().map(file -> requireNonNull(used.remove(file.path()))).toList();
      inputs.forEach(
          input ->
              input
                  .numbers()
                  .forEach((own, number) -> uncovered.put(input.run().files().get(own), number)));
      add(merger.apply(inputs));
    }
    // A later version than ours may need a run that we do not, and a new file may be a writer's.
    Set<String> strays =
        listing.stream()
            .filter(
                file ->
                    file.modifiedMillis() > 0 && file.modifiedMillis() < nowMillis - STRAY_MILLIS)
            .map(this::pathOf)
            .collect(toSet());
    Set<String> doomed = new LinkedHashSet<>();
    for (RunFile file : complete) {
      if (used.containsKey(file.path())) {
        file.paths().forEach(strays::remove);
      } else if (isSettled(file)) {
        doomed.addAll(file.paths());
      }
    }
    doomed.addAll(strays);
    storage.discard(doomed);
  }

  private boolean isSettled(RunFile file) {
    return file.sequenceNumber() <= table.lastSequenceNumber();
  }

  private List<RunFile> dueForMerging() {
    ToLongFunction<RunFile> rows = file -> requireNonNull(used.get(file.path())).rows();
    List<RunFile> runs =
        complete.stream()
            .filter(file -> used.containsKey(file.path()) && isSettled(file))
            .sorted(Comparator.comparingLong(rows))
            .toList();
    int due = 0;
    long smaller = 0;
    for (int i = 0; i < runs.size(); i++) {
      long live = rows.applyAsLong(runs.get(i));
      if (smaller >= MERGE_FACTOR * live || 2 * live < runs.get(i).run().size()) {
        due = i + 1;
      }
      smaller += live;
    }
    return runs.subList(0, due);
  }

  private String pathOf(Storage.Listed file) {
    return folder + "/" + file.name();
  }
}
