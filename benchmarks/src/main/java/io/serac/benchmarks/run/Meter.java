package io.serac.benchmarks.run;

import com.google.common.math.Quantiles;
import io.serac.benchmarks.report.Figure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Times statements, and collects a group's figures. An action is told the number of its run. */
public final class Meter {
  private static final int MAX_RUNS = 30;

  private final double budgetSeconds;
  private final Consumer<List<Figure>> listener;
  private final List<Figure> figures = new ArrayList<>();

  public Meter(Duration budget, Consumer<List<Figure>> listener) {
    this.budgetSeconds = budget.toMillis() / 1e3;
    this.listener = listener;
  }

  public static double seconds(Runnable action) {
    long start = System.nanoTime();
    action.run();
    return (System.nanoTime() - start) / 1e9;
  }

  /** The median time of a number of runs, which is the same for each engine. */
  public static double median(int warmUps, int runs, IntConsumer action) {
    IntStream.range(0, warmUps).forEach(action);
    return median(
        IntStream.range(warmUps, warmUps + runs)
            .mapToObj(run -> seconds(() -> action.accept(run)))
            .toList());
  }

  public static double median(List<Double> seconds) {
    return Quantiles.median().compute(seconds);
  }

  /** Repeats what changes nothing that is compared, at least once, until the budget is spent. */
  public List<Double> repeat(IntConsumer action) {
    List<Double> times = new ArrayList<>();
    double spent = 0;
    do {
      double time = seconds(() -> action.accept(times.size()));
      times.add(time);
      spent += time;
    } while (spent < budgetSeconds && times.size() < MAX_RUNS);
    return times;
  }

  /** Spends one budget on warming up and one on timing. The first run's rows are the answer. */
  public double query(String workload, IntFunction<List<String>> query) {
    List<List<String>> answers = new ArrayList<>();
    IntConsumer next = run -> answers.add(query.apply(answers.size()));
    repeat(next);
    double median = median(repeat(next));
    record(Figure.seconds(workload, median).answering(answers.get(0)));
    return median;
  }

  /** Times a query's first run. */
  public void once(String workload, Supplier<List<String>> query) {
    List<String> answer = new ArrayList<>();
    record(Figure.seconds(workload, seconds(() -> answer.addAll(query.get()))).answering(answer));
  }

  public void record(Figure figure) {
    System.err.printf("  %s: %s%n", figure.workload(), figure.text());
    figures.add(figure);
    listener.accept(figures());
  }

  public List<Figure> figures() {
    return List.copyOf(figures);
  }
}
