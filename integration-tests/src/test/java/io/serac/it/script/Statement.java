package io.serac.it.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import io.serac.it.lake.Engine;
import io.serac.it.lake.Lake;
import io.serac.it.lake.Result;
import java.util.List;
import java.util.Map;
import org.apache.commons.text.StringSubstitutor;
import org.jspecify.annotations.Nullable;

/**
 * A statement of a script, with what the lines after it expect.
 *
 * @param error an error condition of Spark's, or a code of Serac's
 * @param variable the name under which later statements find this one's only value
 */
record Statement(
    String sql,
    @Nullable List<String> rows,
    @Nullable Integer filesScanned,
    @Nullable String error,
    @Nullable String variable) {

  /** Queries always go through Serac, so that it also reads what Iceberg wrote. */
  void run(Lake lake, Engine writer, Map<String, String> variables) {
    boolean isQuery = sql.startsWith("SELECT") || sql.startsWith("SHOW");
    Engine engine = isQuery ? Engine.SERAC : writer;
    StringSubstitutor values =
        new StringSubstitutor(variables).setEnableUndefinedVariableException(true);
    String text = values.replace(sql);
    if (error != null) {
      // Iceberg has no codes of its own, so where Serac gives one, any refusal will do.
      boolean isComparable = engine == Engine.SERAC || !error.startsWith("SERAC_");
      assertThatThrownBy(() -> lake.run(engine, text).collect())
          .hasMessageContaining(isComparable ? "[" + error : "");
    } else if (variable != null) {
      variables.put(variable, Iterables.getOnlyElement(lake.query(engine, text).rows()));
    } else if (isQuery || rows != null || filesScanned != null) {
      assertThat(rows).as("the rows that the script expects").isNotNull();
      Result result = lake.query(engine, text);
      assertThat(result.rows())
          .containsExactlyInAnyOrderElementsOf(rows.stream().map(values::replace).toList());
      if (filesScanned != null) {
        assertThat(result.filesScanned()).as("files scanned").isEqualTo(filesScanned.longValue());
      }
    } else {
      lake.run(engine, text);
    }
  }
}
