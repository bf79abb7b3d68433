package io.serac.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.spark.function.BucketFunction;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.catalog.functions.Reducer;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SystemFunctionsTest {
  private static final String VALUES =
      """
      VALUES (-7Y, -300S, -2147483600, -1L, -327.68, 'ab🚀cd', X'00FF10', DATE '1969-12-31',
          TIMESTAMP '1969-12-31 23:59:59.999999', TIMESTAMP_NTZ '2024-03-31 02:30:00'),
        (34Y, 0S, 34, 6000000000L, 0.00, '', X'', DATE '2017-11-16',
          TIMESTAMP '2017-11-16 22:31:08', TIMESTAMP_NTZ '1900-01-01 00:00:00'),
        (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
      v(tiny, small, i, l, dec, s, bin, d, ts, ntz)
      """;

  private TwinCatalogs sql;

  @BeforeEach
  void open(@TempDir Path warehouse) {
    sql = TwinCatalogs.in(warehouse);
  }

  @ParameterizedTest
  @ValueSource(strings = {"CODEGEN_ONLY", "NO_CODEGEN"})
  void agreeWithIcebergs(String mode) {
    sql.run(
        "SET spark.sql.codegen.factoryMode=" + mode,
        "SET spark.sql.codegen.fallback=false",
        "SET spark.sql.optimizer.excludedRules="
            + "org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation");
    String calls =
        Stream.of(
                calls("@.bucket(1000, %s)", "tiny small i l dec s bin d ts ntz"),
                calls("string(@.truncate(3, %s))", "tiny small i l dec s"),
                calls("hex(@.truncate(2, %s))", "bin"),
                calls("@.years(%1$s), @.months(%1$s), @.DAYS(%1$s)", "d ts ntz"),
                calls("@.hours(%s)", "ts ntz"))
            .collect(joining(", ", "SELECT ", " FROM " + VALUES));

    assertThat(sql.rows(calls.replace("@", "serac.system")))
        .hasSize(3)
        .isEqualTo(sql.rows(calls.replace("@", "ice.system")));
  }

  private static String calls(String format, String columns) {
    return Stream.of(columns.split(" ")).map(format::formatted).collect(joining(", "));
  }

  @ParameterizedTest
  @ValueSource(strings = {"bucket(2, 1.5D)", "bucket(2L, 1)", "truncate(1)", "hours(current_date)"})
  void refuseOtherArguments(String call) {
    assertThatThrownBy(() -> sql.rows("SELECT system." + call)).hasMessageContaining("Usage: ");
  }

  @Test
  void areListedOnlyInTheSystemNamespace() {
    assertThat(sql.rows("SHOW USER FUNCTIONS IN serac.system")).hasSize(6);
    assertThat(sql.rows("SHOW USER FUNCTIONS IN serac.db")).isEmpty();
  }

  @Test
  void bucketsReduceToACommonDivisor() {
    BucketFunction ints = new BucketFunction(DataTypes.IntegerType);
    Reducer<Integer, Integer> reducer = ints.reducer(12, ints, 8);

    for (int value = 0; value < 100; value++) {
      assertThat(reducer.reduce(BucketFunction.invoke(12, value)))
          .isEqualTo(BucketFunction.invoke(4, value));
    }
    assertThat(ints.reducer(4, ints, 8)).isNull();
    assertThat(ints.reducer(12, new BucketFunction(DataTypes.StringType), 8)).isNull();
  }
}
