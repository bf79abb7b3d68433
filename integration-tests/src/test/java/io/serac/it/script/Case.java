package io.serac.it.script;

import io.serac.it.lake.Engine;
import io.serac.it.lake.Lake;
import io.serac.it.lake.Mode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Statements that start from an empty warehouse.
 *
 * @param beyondIceberg whether Iceberg cannot take Serac's place as the writer
 */
record Case(String name, List<Mode> modes, boolean beyondIceberg, List<Statement> statements) {
  void run(Lake lake, Engine writer) {
    Map<String, String> variables = new HashMap<>();
    for (Statement statement : statements) {
      try {
        statement.run(lake, writer, variables);
      } catch (Exception | AssertionError failure) {
        throw new AssertionError(statement.sql() + "\n" + failure.getMessage(), failure);
      }
    }
  }

  boolean namesIceberg() {
    return statements.stream().anyMatch(statement -> statement.sql().contains(" iceberg."));
  }

  @Override
  public String toString() {
    return name;
  }
}
