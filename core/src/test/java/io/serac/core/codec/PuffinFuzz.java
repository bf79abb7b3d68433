package io.serac.core.codec;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.serac.core.metadata.Positions;
import io.serac.core.metadata.RowMoves;
import io.serac.core.metadata.Snapshot;
import io.serac.core.storage.Storage;
import io.serac.core.toy.MemoryStorage;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Reads the input as a Puffin file, as the bitmap of a deletion vector, and as the content of a
 * file of row moves. The last two get a right checksum, so that damage reaches their parsers.
 */
class PuffinFuzz {
  private static final String PATH = "/t/file";
  private static final int MOST_VISITED = 20_000;

  static List<byte[]> seeds() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    Positions few = Positions.of(3, 9, 70_000, 3L << 32);
    Positions runs = Positions.of(100, 101, 102, 300).complement(5, 1000);
    Positions dense = Positions.of(LongStream.range(0, 4200).map(row -> 2 * row).toArray());
    for (Positions positions : List.of(few, runs, dense)) {
      seeds.add(Vectors.bitmapOf(positions));
      assertThat(Vectors.read(Vectors.bitmapOf(positions), positions.size())).isEqualTo(positions);
    }
    Storage storage = new MemoryStorage();
    DeletionVectors.write(storage, PATH, Map.of(Samples.dataFile(0, 1L), few));
    seeds.add(storage.read(PATH, Storage.UNKNOWN_LENGTH));
    RowMoves moves =
        new RowMoves(
            List.of(new RowMoves.Input("/a", 10, few)), List.of(new RowMoves.Output("/b", 8)));
    RowMovesFile.write(storage, "/moves", List.of(moves));
    byte[] plain = Gzip.expand(PATH, storage.read("/moves", Storage.UNKNOWN_LENGTH));
    assertThat(readMoves(plain)).containsExactly(moves);
    seeds.add(plain);
    return seeds;
  }

  @MethodSource("seeds")
  @FuzzTest(maxDuration = "")
  void fuzz(byte[] input) {
    MetadataFuzz.unlessRefused(
        () -> DeletionVectors.dataFilesIn(holding(input), PATH, input.length));
    MetadataFuzz.unlessRefused(() -> Vectors.read(input, claimedSize(input)))
        .ifPresent(PuffinFuzz::checkSound);
    readMoves(input);
  }

  /** What a manifest would have to say for the vector to be accepted. */
  private static long claimedSize(byte[] bitmap) {
    try {
      return Positions.readFrom(new DataInputStream(new ByteArrayInputStream(bitmap))).size();
    } catch (IOException e) {
      return 0;
    }
  }

  /** Readers rely on the order of positions, and on counts that agree with them. */
  private static void checkSound(Positions positions) {
    if (positions.size() <= MOST_VISITED) {
      LongStream.Builder visited = LongStream.builder();
      positions.forEach(visited);
      long[] all = visited.build().toArray();
      assertThat(all).isSorted().hasSize((int) positions.countBelow(Long.MAX_VALUE));
    }
  }

  private static List<RowMoves> readMoves(byte[] plain) {
    Snapshot snapshot = Samples.snapshot("/list", Map.of(RowMoves.SUMMARY_KEY, PATH));
    return RowMovesFile.read(holding(Gzip.compress(plain)), snapshot);
  }

  private static Storage holding(byte[] file) {
    Storage storage = new MemoryStorage();
    storage.overwrite(PATH, file);
    return storage;
  }
}
