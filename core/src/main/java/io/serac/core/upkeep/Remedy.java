package io.serac.core.upkeep;

import java.util.function.Supplier;

/** Sets right what a check found. */
public interface Remedy {
  /** Reads no more than {@code budget} bytes, and so may do only a part, or nothing. */
  Outcome apply(long budget);

  /**
   * What was done.
   *
   * @param bytes how much of the budget it took
   */
  record Outcome(Action action, long bytes, String detail) {
    static Outcome done(long bytes, String detail) {
      return new Outcome(Action.DONE, bytes, detail);
    }

    static Outcome overBudget(long needed, long budget) {
      return new Outcome(
          Action.SKIPPED,
          0,
          "It takes " + needed + " bytes, and only " + budget + " of max_bytes are left.");
    }
  }

  enum Action {
    NONE,
    DONE,
    PARTIAL,
    SKIPPED
  }

  /** A remedy that cannot be done in part. */
  static Remedy whole(long bytes, Supplier<String> work) {
    return budget ->
        bytes > budget ? Outcome.overBudget(bytes, budget) : Outcome.done(bytes, work.get());
  }
}
