package io.serac.core.maintenance;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.serac.core.error.ErrorCode;
import io.serac.core.error.SeracException;
import io.serac.core.storage.Storage;
import java.io.Serializable;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How one cleanup judges and deletes files, on the driver or in a task.
 *
 * @param maxPaths how many deleted files the tally names
 */
public record Sweep(Ownership ownership, Mismatch mismatch, Effect effect, int maxPaths)
    implements Serializable {
  private static final Logger LOG = LoggerFactory.getLogger(Sweep.class);
  private static final int BATCH_SIZE = 1000;
  private static final int BATCHES_PER_REPORT = 50;

  /** What to do with a file that is needed under the same path, but another scheme or authority. */
  public enum Mismatch {
    ERROR,
    IGNORE,
    DELETE
  }

  public enum Effect {
    DRY_RUN,
    DELETE_FILES,
    /** The folders that this leaves empty go too. */
    DELETE_FILES_AND_FOLDERS,
    /** The same, and a file that cannot be deleted is an error. */
    ERASE
  }

  public Place placeOf(TableFile file) {
    return ownership.spellings().place(file.path());
  }

  /** Given each {@link Place#store} in which the table needs a file of the same path. */
  public boolean isUnneeded(TableFile file, Collection<String> neededIn) {
    if (neededIn.isEmpty()) {
      return true;
    }
    Place place = placeOf(file);
    if (neededIn.stream()
        .flatMap(store -> Place.parse(store).stream())
        .anyMatch(place::sharesStoreWith)) {
      return false;
    } else if (mismatch == Mismatch.ERROR) {
      throw ErrorCode.UNSAFE_CLEANUP.error(
          "The table needs the path of %s in %s, which may be the same store. Nothing was deleted."
              + " Say that it is with equal_schemes or equal_authorities, or set"
              + " prefix_mismatch_mode to IGNORE or DELETE.",
          file.path(), neededIn.iterator().next());
    }
    return mismatch == Mismatch.DELETE;
  }

  /** Deletes those of some unneeded files that are the table's own. */
  public Tally delete(Storage storage, Iterator<TableFile> unneeded) {
    Tally tally = Tally.NONE;
    Iterator<List<TableFile>> batches = Iterators.partition(unneeded, BATCH_SIZE);
    for (int done = 1; batches.hasNext(); done++) {
      tally = tally.plus(deleteBatch(storage, batches.next()), maxPaths);
      if (done % BATCHES_PER_REPORT == 0) {
        LOG.info("{} files so far ({})", tally.total(), effect);
      }
    }
    return tally;
  }

  private Tally deleteBatch(Storage storage, List<TableFile> batch) {
    List<TableFile> own =
        batch.stream().filter(file -> ownership.mayDelete(placeOf(file))).toList();
    List<String> paths = Lists.transform(own, TableFile::path);
    Map<String, SeracException> left =
        effect == Effect.DRY_RUN || own.isEmpty() ? Map.of() : storage.deleteAll(paths);
    if (effect == Effect.ERASE && !left.isEmpty()) {
      throw left.values().iterator().next();
    }
    left.forEach((path, error) -> LOG.warn("Leaving {} behind: {}", path, error.getMessage()));
    if (effect == Effect.DELETE_FILES_AND_FOLDERS || effect == Effect.ERASE) {
      paths.stream().map(Place::parentOf).distinct().forEach(folder -> prune(storage, folder));
    }
    List<TableFile> gone = own.stream().filter(file -> !left.containsKey(file.path())).toList();
    return new Tally(
        gone.stream().collect(Collectors.groupingBy(TableFile::kind, Collectors.counting())),
        gone.stream().map(TableFile::path).toList(),
        (long) batch.size() - own.size());
  }

  /** Deletes a folder if it is empty, and then its parents. */
  void prune(Storage storage, String innermost) {
    String folder = innermost;
    while (ownership.mayDeleteFolder(folder) && storage.deleteFolder(folder)) {
      folder = Place.parentOf(folder);
    }
  }
}
