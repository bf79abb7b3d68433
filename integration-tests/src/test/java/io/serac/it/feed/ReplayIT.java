package io.serac.it.feed;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.serac.it.lake.Engine;
import io.serac.it.lake.Lake;
import io.serac.it.lake.Mode;
import io.serac.it.lake.SharedSpark;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Replaying the change feed onto an old snapshot gives the new one, with no row to spare. */
@ExtendWith(SharedSpark.class)
class ReplayIT {
  private static final String COLUMNS = "id, p, v";

  @TempDir private Path folder;

  static Stream<Arguments> runs() {
    List<Mode> modes = List.of(Mode.V2_COW, Mode.V2_MOR, Mode.V3_COW, Mode.V3_MOR);
    return IntStream.range(0, SharedSpark.LONG_RUN ? 24 : 4)
        .mapToObj(seed -> Arguments.of(modes.get(seed % 4), seed));
  }

  @ParameterizedTest
  @MethodSource("runs")
  void eachCommitsChangesAreTheDifferenceBetweenItsSnapshots(Mode mode, int seed) {
    Random random = new Random(seed);
    Lake lake = new Lake(folder, mode);
    lake.run(
        Engine.SERAC,
        "CREATE TABLE t (id INT, p INT, v DOUBLE)" + (seed % 3 == 0 ? "" : " PARTITIONED BY (p)"));
    lake.run(Engine.SERAC, "INSERT INTO t " + rows(random, 16));
    Map<Long, Multiset<String>> states = new LinkedHashMap<>();
    states.put(lake.load("t").currentSnapshot().snapshotId(), contents(lake));
    List<String> statements = statements(random);
    Collections.shuffle(statements, random);
    for (String statement : statements) {
      boolean isForeign = random.nextInt(SharedSpark.LONG_RUN ? 2 : 4) == 0;
      lake.run(isForeign ? Engine.ICEBERG : Engine.SERAC, statement);
      states.put(lake.load("t").currentSnapshot().snapshotId(), contents(lake));
    }

    List<String> feed =
        lake.query(
                Engine.SERAC,
                "SELECT _commit_snapshot_id, _change_type, " + COLUMNS + " FROM db.t.changes")
            .rows();
    List<String> expected = new ArrayList<>();
    Multiset<String> before = HashMultiset.create();
    for (Map.Entry<Long, Multiset<String>> state : states.entrySet()) {
      difference(before, state.getValue())
          .forEach(change -> expected.add(state.getKey() + "|" + change));
      before = state.getValue();
    }
    assertThat(feed).as("after %s", statements).containsExactlyInAnyOrderElementsOf(expected);

    long start = Iterables.get(states.keySet(), random.nextInt(states.size() / 2));
    String net =
        "SELECT _change_type, %s FROM db.t.changes WITH (`start-snapshot-id` = '%d', `net-changes` = 'true')";
    assertThat(lake.query(Engine.SERAC, net.formatted(COLUMNS, start)).rows())
        .containsExactlyInAnyOrderElementsOf(difference(states.get(start), before));
  }

  private static List<String> statements(Random random) {
    return Lists.newArrayList(
        "INSERT INTO t " + rows(random, 6),
        "UPDATE t SET v = %s WHERE id %% 2 = %d".formatted(value(random), random.nextInt(2)),
        "UPDATE t SET p = 1 - p WHERE id = " + random.nextInt(5),
        "DELETE FROM t WHERE id = " + random.nextInt(5),
        """
        MERGE INTO t USING (SELECT int(id) FROM range(%d, 7)) s ON t.id = s.id
        WHEN MATCHED AND t.v IS NULL THEN DELETE WHEN MATCHED THEN UPDATE SET v = 1
        WHEN NOT MATCHED THEN INSERT (id, p, v) VALUES (s.id, 0, 2)"""
            .formatted(random.nextInt(5)),
        "INSERT OVERWRITE t SELECT * FROM t WHERE id <> %d UNION ALL %s"
            .formatted(random.nextInt(5), rows(random, 3)),
        "CALL system.rewrite_data_files(table => 'db.t', options => map('rewrite-all', 'true'))");
  }

  /** Values are few, so that rows repeat. */
  private static String rows(Random random, int count) {
    return Stream.generate(
            () -> "(%d, %d, %s)".formatted(random.nextInt(5), random.nextInt(2), value(random)))
        .limit(count)
        .collect(Collectors.joining(", ", "VALUES ", ""));
  }

  private static String value(Random random) {
    return List.of("double('NaN')", "double(NULL)", "1D").get(random.nextInt(3));
  }

  private static Multiset<String> contents(Lake lake) {
    return HashMultiset.create(lake.query(Engine.SERAC, "SELECT " + COLUMNS + " FROM t").rows());
  }

  private static List<String> difference(Multiset<String> before, Multiset<String> after) {
    return Stream.concat(
            Multisets.difference(before, after).stream().map(row -> "DELETE|" + row),
            Multisets.difference(after, before).stream().map(row -> "INSERT|" + row))
        .toList();
  }
}
