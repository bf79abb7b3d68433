package io.serac.benchmarks.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The engines' results side by side, a table for each group. */
public final class Report {
  private final List<Result> results;
  private final List<List<Result>> groups;

  public Report(List<Result> results) {
    Comparator<Result> seracFirst =
        Comparator.comparing((Result result) -> !result.engine().equals(Comparison.SERAC))
            .thenComparing(Result::engine, Comparator.reverseOrder());
    this.results = results;
    this.groups =
        results.stream()
            .collect(groupingBy(Result::group, LinkedHashMap::new, toList()))
            .values()
            .stream()
            .map(group -> group.stream().sorted(seracFirst).toList())
            .toList();
  }

  /** Each reason for which the run has failed. */
  public List<String> faults() {
    return Stream.concat(
            results.stream()
                .filter(result -> !result.finished())
                .map(result -> result.engine() + " did not finish " + result.group() + "."),
            comparisons()
                .filter(row -> !row.agrees())
                .map(
                    row ->
                        "Answers differ in %s, %s: %s"
                            .formatted(
                                row.group(),
                                row.workload(),
                                Maps.transformValues(row.figures(), Figure::answer))))
        .toList();
  }

  public String markdown() {
    List<String> paragraphs = new ArrayList<>();
    paragraphs.add("# Benchmark results");
    paragraphs.add("The ratio is the best peer's figure divided by Serac's.");
    results.stream()
        .map(result -> "Measured on " + result.machine() + ".")
        .distinct()
        .forEach(paragraphs::add);
    paragraphs.addAll(faults());
    for (List<Result> group : groups) {
      paragraphs.add("## " + group.get(0).group());
      paragraphs.add("`" + group.get(0).sizes() + "`");
      paragraphs.add(table(group));
    }
    return String.join("\n\n", paragraphs) + "\n";
  }

  public String chart() {
    return Chart.of(comparisons().filter(Comparison::isCharted).toList());
  }

  private Stream<Comparison> comparisons() {
    return groups.stream().flatMap(Comparison::of);
  }

  private static String table(List<Result> group) {
    boolean hasPeers = group.size() > 1;
    List<List<String>> lines = new ArrayList<>();
    List<String> header = new ArrayList<>(List.of("Workload"));
    group.forEach(result -> header.add(result.engine() + " " + result.version()));
    if (hasPeers) {
      header.add("Ratio");
    }
    lines.add(header);
    lines.add(Collections.nCopies(header.size(), "---"));
    for (Comparison row : Comparison.of(group).toList()) {
      List<String> cells = new ArrayList<>(List.of(row.workload()));
      group.forEach(
          result ->
              cells.add(
                  Optional.ofNullable(row.figures().get(result.engine()))
                      .map(Figure::text)
                      .orElse("")));
      if (hasPeers) {
        cells.add(row.agrees() ? row.ratio().map(Figure::rounded).orElse("") : "answers differ");
      }
      lines.add(cells);
    }
    return lines.stream()
        .map(cells -> "| " + String.join(" | ", cells) + " |")
        .collect(joining("\n"));
  }
}
