package io.serac.benchmarks.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One workload's figures, by the name of the engine. */
record Comparison(String group, String workload, Map<String, Figure> figures) {
  static final String SERAC = "Serac";

  static Stream<Comparison> of(List<Result> group) {
    Map<String, Comparison> byWorkload = new LinkedHashMap<>();
    for (Result result : group) {
      for (Figure figure : result.figures()) {
        byWorkload
            .computeIfAbsent(
                figure.workload(),
                workload -> new Comparison(result.group(), workload, new LinkedHashMap<>()))
            .figures()
            .put(result.engine(), figure);
      }
    }
    return byWorkload.values().stream();
  }

  boolean agrees() {
    return figures.values().stream().map(Figure::answer).distinct().count() == 1;
  }

  /** The best peer's figure divided by Serac's, if both exist and the answers are equal. */
  Optional<Double> ratio() {
    Figure own = figures.get(SERAC);
    if (own == null || own.unit() == Figure.Unit.FACTOR || !agrees()) {
      return Optional.empty();
    }
    return figures.entrySet().stream()
        .filter(peer -> !peer.getKey().equals(SERAC))
        .map(peer -> peer.getValue().value() / own.value())
        .min(Double::compare);
  }

  boolean isCharted() {
    return ratio().isPresent() && figures.values().stream().noneMatch(Figure::detail);
  }
}
