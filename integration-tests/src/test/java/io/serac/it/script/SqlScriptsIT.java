package io.serac.it.script;

import static org.junit.jupiter.api.Assertions.assertAll;

import io.serac.it.lake.Engine;
import io.serac.it.lake.Lake;
import io.serac.it.lake.Mode;
import io.serac.it.lake.SharedSpark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@ExtendWith(SharedSpark.class)
class SqlScriptsIT {
  /** Picks the cases whose name, which starts with the file's, holds this pattern. */
  private static final Pattern ONLY = Pattern.compile(System.getProperty("serac.case", ""));

  private static final boolean RUNS_ALL = SharedSpark.LONG_RUN || !ONLY.pattern().isEmpty();

  static List<Arguments> runs() throws IOException {
    List<Arguments> runs = new ArrayList<>();
    for (Case each : Scripts.cases()) {
      if (ONLY.matcher(each.name()).find()
          && !(SharedSpark.WITHOUT_ICEBERG && each.namesIceberg())) {
        for (Mode mode : modes(each)) {
          runs.add(Arguments.of(each, mode, Engine.SERAC));
          if (icebergWrites(each)) {
            runs.add(Arguments.of(each, mode, Engine.ICEBERG));
          }
        }
      }
    }
    return runs;
  }

  /** By default a stable draw picks one of a case's modes. */
  private static List<Mode> modes(Case each) {
    List<Mode> modes = each.modes();
    return RUNS_ALL
        ? modes
        : List.of(modes.get(Math.floorMod(each.name().hashCode() / 4, modes.size())));
  }

  private static boolean icebergWrites(Case each) {
    return !SharedSpark.WITHOUT_ICEBERG
        && !each.beyondIceberg()
        && (RUNS_ALL || each.name().hashCode() % 4 == 0);
  }

  @ParameterizedTest(name = "{0} [{1}, written by {2}]")
  @MethodSource("runs")
  void givesTheExpectedResults(Case each, Mode mode, Engine writer, @TempDir Path folder) {
    Lake lake = new Lake(folder, mode);
    assertAll(
        "%s [%s, written by %s]".formatted(each, mode, writer),
        () -> {
          each.run(lake, writer);
          if (!SharedSpark.WITHOUT_ICEBERG) {
            lake.assertEnginesAgree();
          }
        });
  }
}
