package io.serac.core.simulation;

import java.util.Optional;
import java.util.random.RandomGenerator;

/** What can go wrong with one call to storage. */
enum Fault {
  /** The process dies before the call. */
  CRASH,
  /** The call fails and has no effect. */
  FAILURE,
  /** The call has its effect, and then fails. */
  LOST_REPLY,
  /** A lost reply, after which every call of the statement fails. */
  OUTAGE,
  /** The call fails, and has its effect some time later. */
  LATE_ARRIVAL,
  /** The store's client sends the call again, and returns the second answer. */
  REPEAT;

  /** Decides the fate of each call. */
  interface Plan {
    /** The fault of a run's call of this number, given whether it swaps the table's version. */
    Optional<Fault> of(int call, boolean isSwap, RandomGenerator random);
  }

  static Plan never() {
    return (call, isSwap, random) -> Optional.empty();
  }

  /** Swaps are few and the most delicate, so they fail far more often than other calls. */
  static Plan atRandom() {
    return (call, isSwap, random) ->
        random.nextDouble() < (isSwap ? 0.25 : 0.005)
            ? Optional.of(values()[random.nextInt(values().length)])
            : Optional.empty();
  }

  Plan onlyAt(int chosen) {
    return (call, isSwap, random) -> call == chosen ? Optional.of(this) : Optional.empty();
  }
}
