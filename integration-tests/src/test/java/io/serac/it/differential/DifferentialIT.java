package io.serac.it.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.it.lake.Engine;
import io.serac.it.lake.Lake;
import io.serac.it.lake.Mode;
import io.serac.it.lake.SharedSpark;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The engines take turns at random statements on one table, and both must read what a model holds.
 */
@ExtendWith(SharedSpark.class)
class DifferentialIT {
  private static final int STEPS = SharedSpark.LONG_RUN ? 60 : 12;

  private final List<String> history = new ArrayList<>();
  private final Map<String, String> rowIds = new HashMap<>();

  static LongStream seeds() {
    Long chosen = Long.getLong("serac.seed");
    return chosen != null
        ? LongStream.of(chosen)
        : LongStream.range(0, SharedSpark.LONG_RUN ? 50 : 5);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void bothEnginesFollowTheModel(long seed, @TempDir Path folder) {
    Mode mode = Mode.values()[Math.floorMod(seed, Mode.values().length)];
    Lake lake = new Lake(folder, mode);
    Model model = new Model(mode.formatVersion());
    Dice dice = new Dice(new SplittableRandom(seed), model, false);
    // Iceberg takes a null partition value to be less than any other, and deletes its rows.
    Dice guarded = new Dice(dice.random(), model, true);
    TableChanges ddl = new TableChanges(model, dice);
    try {
      for (int step = 0; step < STEPS; step++) {
        Engine engine = Engine.values()[Math.floorMod(seed + step, 2)];
        RowChanges dml = new RowChanges(model, engine == Engine.ICEBERG ? guarded : dice);
        String sql =
            step == 0 ? ddl.create() : dice.random().nextInt(5) < 2 ? ddl.any() : dml.any();
        history.add("USE %s; %s;".formatted(engine.catalog(), sql));
        lake.run(engine, sql);
        checkAllRows(lake, model);
        checkFiltered(lake, model, dice.condition());
      }
      lake.assertEnginesAgree();
    } catch (Exception | AssertionError failure) {
      throw new AssertionError(
          "Seed %d, from %s:\n%s\n%s".formatted(seed, mode, String.join("\n", history), failure),
          failure);
    }
  }

  private void checkAllRows(Lake lake, Model model) {
    String rowId = model.formatVersion == 3 ? "_row_id" : "NULL";
    List<String[]> rows =
        lake.agreedRows("SELECT %s, %s FROM t".formatted(rowId, model.selectList())).stream()
            .map(row -> row.split("\\|", 2))
            .toList();
    assertThat(rows)
        .map(row -> row[1])
        .containsExactlyInAnyOrderElementsOf(model.expected(Condition.ALWAYS));
    // After an upgrade, rows have no row id until the next commit.
    rows.stream()
        .filter(row -> !row[0].equals("NULL"))
        .forEach(row -> rowIds.putIfAbsent(key(row), row[0]));
    assertThat(rows)
        .allSatisfy(
            row ->
                assertThat(row[0])
                    .as("the row id of %s", row[1])
                    .isEqualTo(rowIds.getOrDefault(key(row), "NULL")));
    assertThat(rowIds.values()).as("all row ids so far").doesNotHaveDuplicates();
  }

  private static String key(String[] row) {
    return row[1].substring(0, row[1].indexOf('|'));
  }

  private static void checkFiltered(Lake lake, Model model, Condition condition) {
    String sql = "SELECT %s FROM t WHERE %s".formatted(model.selectList(), condition.sql());
    assertThat(lake.query(Engine.SERAC, sql).rows())
        .as("%s", sql)
        .containsExactlyInAnyOrderElementsOf(model.expected(condition));
  }
}
