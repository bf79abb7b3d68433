package io.serac.core.scan;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Longs;
import io.serac.core.metadata.ContentFile;
import io.serac.core.metadata.ContentFile.Content;
import io.serac.core.metadata.ContentFile.Deletes;
import io.serac.core.metadata.Partition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SplitPlannerTest {
  @Test
  void coversEachByteOnceWhateverTheOffsets() {
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      List<PlannedFile> files = new ArrayList<>();
      for (int i = 0; i < 4; i++) {
        LongStream offsets = random.longs(random.nextInt(6), -10, 320);
        files.add(
            file(
                "f" + i,
                random.nextInt(300),
                (random.nextBoolean() ? offsets.sorted() : offsets).toArray()));
      }
      SplitPlanner planner =
          new SplitPlanner(1 + random.nextInt(200), random.nextInt(50), 1 + random.nextInt(3));
      Map<PlannedFile, List<Split>> byFile =
          planner.plan(files).stream()
              .flatMap(List::stream)
              .sorted(Comparator.comparingLong(Split::start))
              .collect(groupingBy(Split::file));
      for (PlannedFile file : files) {
        long covered = 0;
        for (Split split : byFile.get(file)) {
          assertThat(split.start()).isEqualTo(covered);
          covered += split.length();
        }
        assertThat(covered).isEqualTo(file.file().sizeInBytes());
      }
    }
  }

  @Test
  void cutsAtRowGroups() {
    assertThat(new SplitPlanner(100, 0, 1).plan(List.of(file("f", 300, 4, 50, 90, 250))))
        .extracting(task -> task.get(0).start())
        .containsExactly(0L, 90L, 250L);
  }

  @Test
  void leavesNoSliverForATaskOfItsOwn() {
    assertThat(new SplitPlanner(100, 0, 1).plan(List.of(file("f", 208, 4, 50, 100, 150, 200))))
        .extracting(task -> task.get(0).length())
        .containsExactly(100L, 108L);
  }

  @Test
  void packsSmallFilesByTheirOpeningCost() {
    List<PlannedFile> files = IntStream.range(0, 10).mapToObj(i -> file("f" + i, 1)).toList();
    assertThat(new SplitPlanner(100, 25, 1).plan(files))
        .extracting(List::size)
        .containsExactly(4, 4, 2);
  }

  @Test
  void spreadsASmallScanOverTheCores() {
    List<PlannedFile> files = List.of(file("f", 120 << 20));
    assertThat(new SplitPlanner(128 << 20, 0, 1).spreadOver(4, files).plan(files)).hasSize(4);
  }

  private static PlannedFile file(String path, long size, long... offsets) {
    return PlannedFile.of(
        ContentFile.written(
            Content.DATA,
            path,
            ContentFile.Format.PARQUET,
            Partition.of(0),
            1,
            size,
            Map.of(),
            Longs.asList(offsets),
            null,
            Deletes.NONE));
  }
}
