package io.serac.core.commit;

import io.serac.core.simulation.Scenario;
import io.serac.core.simulation.Simulation;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each conflict rule is needed, and the simulation is sharp enough to show it. */
class RuleRemovalTest {
  private static final int MAX_SEEDS = 2000;

  @ParameterizedTest
  @EnumSource(ConflictRule.class)
  void theSimulationFailsWithout(ConflictRule rule) {
    long seed =
        LongStream.range(0, MAX_SEEDS)
            .filter(each -> failsWithout(rule, each))
            .findFirst()
            .orElseThrow(() -> new AssertionError("No seed needs " + rule));

    Simulation.run(Scenario.contended(seed));
  }

  private static boolean failsWithout(ConflictRule rule, long seed) {
    try {
      Simulation.run(Scenario.contended(seed), change -> without(rule, change));
      return false;
    } catch (AssertionError e) {
      return true;
    }
  }

  private static Operation without(ConflictRule rule, FileChange change) {
    Set<ConflictRule> rules = ConflictRule.forCommand(change.command(), change.isolation());
    rules.remove(rule);
    return (base, staging) -> change.plan(base, staging, rules);
  }
}
