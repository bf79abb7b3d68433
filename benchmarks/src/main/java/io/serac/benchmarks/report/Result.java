package io.serac.benchmarks.report;

import java.util.List;

/**
 * One group's figures on one engine.
 *
 * @param sizes the arguments that decide the answers
 * @param finished false if the group failed, or is still running
 */
public record Result(
    String group,
    String engine,
    String version,
    String sizes,
    String machine,
    long startMillis,
    List<Figure> figures,
    boolean finished) {
  public static Result begin(
      String group, String engine, String version, String sizes, String machine) {
    return new Result(
        group, engine, version, sizes, machine, System.currentTimeMillis(), List.of(), false);
  }

  public Result with(List<Figure> figures, boolean finished) {
    return new Result(group, engine, version, sizes, machine, startMillis, figures, finished);
  }
}
