package io.serac.core.keyed;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.toy.MemoryStorage;
import io.serac.core.type.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CoverageTest {
  private static final int FILE_ROWS = 1500;

  private final MemoryStorage storage = new MemoryStorage();
  private final KeyHasher hasher = new KeyHasher();

  /** Key 0 fills many pages. Some keys share a prefix without being equal. */
  private KeyHash hashOf(int key) {
    KeyHash hash = hasher.hash(List.of(key));
    return key % 7 == 0 ? new KeyHash(hasher.hash(List.of(key % 50)).high(), hash.low()) : hash;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 7})
  void findsExactlyTheRowsOfSomeKeysInTheFilesThatItSpeaksFor(int shards) {
    Random random = new Random(shards);
    int[] keys =
        IntStream.range(0, 3 * FILE_ROWS)
            .map(row -> random.nextInt(8) == 0 ? 0 : random.nextInt(3000))
            .toArray();
    Coverage coverage = new Coverage(runOf(keys, shards), Map.of(0, 10, 3, 13));
    Set<Integer> wanted =
        IntStream.range(0, 4000)
            .filter(key -> key == 0 || random.nextInt(20) == 0)
            .boxed()
            .collect(toSet());
    Entries hashes = new Entries();
    wanted.forEach(key -> hashes.add(hashOf(key), 0));

    List<RowAddress> found = new ArrayList<>();
    Coverage.find(storage, List.of(coverage), hashes, (hash, row) -> found.add(row));
    List<RowAddress> all = new ArrayList<>();
    IntStream.range(0, 5)
        .forEach(range -> coverage.readShard(storage, range, 5, (hash, row) -> all.add(row)));

    assertThat(found)
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, keys.length)
                .filter(row -> wanted.contains(keys[row]) && row / FILE_ROWS != 1)
                .mapToObj(row -> new RowAddress(row < FILE_ROWS ? 10 : 13, row % FILE_ROWS))
                .toList());
    assertThat(all).hasSize(2 * FILE_ROWS);
    assertThat(Set.copyOf(all)).hasSize(2 * FILE_ROWS);
  }

  @Test
  void aPromotionKeepsAHashButMovingBytesBetweenColumnsDoesNot() {
    assertThat(hasher.hash(List.of(-7))).isEqualTo(hasher.hash(List.of(-7L)));
    assertThat(hasher.hash(List.of(Bytes.utf8("ab"), Bytes.utf8("c"))))
        .isNotEqualTo(hasher.hash(List.of(Bytes.utf8("a"), Bytes.utf8("bc"))));
  }

  /** Of its four files, the third is empty. */
  private Run runOf(int[] keys, int shards) {
    List<Entries> parts = Stream.generate(Entries::new).limit(shards).toList();
    for (int row = 0; row < keys.length; row++) {
      parts.get(hashOf(keys[row]).shard(shards)).add(hashOf(keys[row]), row);
    }
    return new Run(
        IntStream.range(0, 4)
            .mapToObj(file -> new Run.Covered("f" + file, 1, file == 2 ? 0 : FILE_ROWS))
            .toList(),
        parts.stream().<Shard>map(part -> ShardFile.write(storage, "/index", part)).toList());
  }
}
