package io.serac.benchmarks.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  private static Result result(
      String engine, String sizes, long start, double seconds, String answer) {
    List<Figure> figures = List.of(Figure.seconds("a < b", seconds).answering(List.of(answer)));
    return new Result("scan", engine, "1.0", sizes, "a machine", start, figures, true);
  }

  @Test
  void dividesTheFastestPeersTimeBySeracs() {
    Report report =
        new Report(
            List.of(
                result("Delta", "", 0, 3, "7"),
                result("Serac", "", 0, 2, "7"),
                result("Iceberg", "", 0, 8, "7")));

    assertThat(report.faults()).isEmpty();
    assertThat(report.markdown()).contains("| a < b | 2.0 s | 8.0 s | 3.0 s | 1.5 |");
    assertThat(report.chart()).contains("scan: a &lt; b", ">1.5<");
  }

  @Test
  void aDifferentAnswerIsAFaultAndHasNoRatio() {
    String rows = "row".repeat(100);
    Report report =
        new Report(
            List.of(result("Serac", "", 0, 2, rows + 1), result("Iceberg", "", 0, 8, rows + 2)));

    assertThat(report.faults()).singleElement().asString().startsWith("Answers differ in scan");
    assertThat(report.markdown()).contains("| 8.0 s | answers differ |");
    assertThat(report.chart()).doesNotContain("scan:");
  }

  @Test
  void aGroupThatDidNotFinishIsAFault() {
    Report report = new Report(List.of(Result.begin("scan", "Serac", "1.0", "", "")));

    assertThat(report.faults()).containsExactly("Serac did not finish scan.");
  }

  @Test
  void resultsOfAnotherSizeThanTheLatestAreLeftOut(@TempDir Path folder) {
    Results results = new Results(folder);
    Result earlier = result("Iceberg", "scale=1", 1, 8, "7");
    Result latest = result("Serac", "scale=1", 3, 2, "7");
    List.of(earlier, result("Delta", "scale=2", 2, 3, "14"), latest).forEach(results::save);

    assertThat(results.of("scan")).containsExactlyInAnyOrder(earlier, latest);
    assertThat(results.of("rows")).isEmpty();
  }
}
