package io.serac.core.keyed;

import static java.util.stream.Collectors.toMap;

import io.serac.core.storage.Storage;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;

/**
 * A run, as far as it speaks for the files of a list. Each of those has at most one such run.
 *
 * @param numbers for each of the run's files, its number in the list
 */
public record Coverage(Run run, Map<Integer, Integer> numbers) implements Serializable {

  /** A run of the list's files from {@code first} on. */
  public static Coverage whole(Run run, int first) {
    return new Coverage(
        run, IntStream.range(0, run.files().size()).boxed().collect(toMap(i -> i, i -> first + i)));
  }

  /** How many of the run's entries are of those files. */
  long rows() {
    return numbers.keySet().stream().mapToLong(i -> run.files().get(i).rows()).sum();
  }

  /** Gives the rows, deleted or not, that have one of the keys. */
  public static void find(
      Storage storage, List<Coverage> runs, Entries keys, BiConsumer<KeyHash, RowAddress> sink) {
    Entries sorted = keys.sorted();
    Prefixes wanted = Prefixes.of(sorted);
    for (Coverage coverage : runs) {
      coverage.read(
          storage,
          wanted,
          (hash, place) -> {
            if (sorted.contains(hash)) {
              sink.accept(hash, place);
            }
          });
    }
  }

  /** Gives the rows of one of so many ranges of prefixes. */
  public void readShard(
      Storage storage, int shard, int shards, BiConsumer<KeyHash, RowAddress> sink) {
    read(storage, Prefixes.ofShard(shard, shards), sink);
  }

  /**
   * Gives the rows of one range of prefixes, from this run and the others, whose key this run has
   * and which are not alone with it.
   */
  public void readContested(
      Storage storage,
      int shard,
      int shards,
      List<Coverage> others,
      BiConsumer<KeyHash, RowAddress> sink) {
    Entries own = new Entries();
    Prefixes range = Prefixes.ofShard(shard, shards);
    run.shardsWith(range).forEach(each -> each.read(storage, range, own::add));
    Set<KeyHash> contested = own.repeated();
    find(
        storage,
        others,
        own,
        (hash, place) -> {
          contested.add(hash);
          sink.accept(hash, place);
        });
    ObjLongConsumer<KeyHash> placed = placing(sink);
    for (int i = 0; i < own.size() && !contested.isEmpty(); i++) {
      if (contested.contains(own.hash(i))) {
        placed.accept(own.hash(i), own.row(i));
      }
    }
  }

  private void read(Storage storage, Prefixes wanted, BiConsumer<KeyHash, RowAddress> sink) {
    ObjLongConsumer<KeyHash> placed = placing(sink);
    run.shardsWith(wanted).forEach(shard -> shard.read(storage, wanted, placed));
  }

  private ObjLongConsumer<KeyHash> placing(BiConsumer<KeyHash, RowAddress> sink) {
    long[] firsts = Run.firstRows(run.files());
    return (hash, row) -> {
      int found = Arrays.binarySearch(firsts, row);
      int file = found >= 0 ? found : ~found - 1;
      while (firsts[file + 1] == row) {
        file++; // past files of no rows
      }
      Integer number = numbers.get(file);
      if (number != null) {
        sink.accept(hash, new RowAddress(number, row - firsts[file]));
      }
    };
  }
}
