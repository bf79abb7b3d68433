package io.serac.core.metadata;

import static io.serac.core.type.Field.optional;
import static io.serac.core.type.Type.Simple.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.core.type.Bytes;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MetricsModesTest {
  private static final Schema SCHEMA =
      Schema.of(
          optional(
              1, "place", Type.Struct.of(optional(4, "city", STRING), optional(5, "zip", STRING))),
          optional(2, "name", STRING),
          optional(3, "id", Type.Simple.UUID));
  private static final ColumnStats WHOLE = bounded("abcdefghijklmnopq", "bcdefghijklmnopqr");
  private static final ColumnStats SIXTEEN = bounded("abcdefghijklmnop", "bcdefghijklmnopr");
  private static final ColumnStats COUNTS = new ColumnStats(9L, 5L, 1L, null, null, null);
  private static final Map<Integer, ColumnStats> FILE =
      Map.of(2, WHOLE, 3, WHOLE, 4, WHOLE, 5, WHOLE);

  @Test
  void cutsStringsButNotUuidsByDefault() {
    assertThat(apply(Map.of(), Set.of()))
        .isEqualTo(Map.of(2, SIXTEEN, 3, WHOLE, 4, SIXTEEN, 5, SIXTEEN));
  }

  @Test
  void aColumnsOwnModeWinsInAnyLetterCase() {
    Map<String, String> properties =
        Map.of(
            "write.metadata.metrics.default", "Counts",
            "write.metadata.metrics.column.name", "FULL",
            "write.metadata.metrics.column.place.city", "Truncate(2)",
            "write.metadata.metrics.column.place.zip", "none");
    assertThat(apply(properties, Set.of(5)))
        .isEqualTo(Map.of(2, WHOLE, 3, COUNTS, 4, bounded("ab", "bd")));
  }

  @Test
  void sortedColumnsKeepBounds() {
    assertThat(apply(Map.of("write.metadata.metrics.default", "none"), Set.of(4)))
        .isEqualTo(Map.of(4, SIXTEEN));
    assertThat(apply(Map.of("write.metadata.metrics.default", "full"), Set.of(4))).isEqualTo(FILE);
  }

  @Test
  void theInferredDefaultGoesToTheOutermostColumnsFirst() {
    String limit = "write.metadata.metrics.max-inferred-column-defaults";
    assertThat(apply(Map.of(limit, "3"), Set.of())).containsOnlyKeys(2, 3, 4);
    assertThat(apply(Map.of(limit, "1", "write.metadata.metrics.default", "full"), Set.of()))
        .isEqualTo(FILE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"some", "truncate(0)", "truncate()", "truncate(99999999999)"})
  void refusesOtherModes(String mode) {
    assertThatThrownBy(() -> apply(Map.of("write.metadata.metrics.column.name", mode), Set.of()))
        .hasMessageContainingAll("INVALID_OPTION", "write.metadata.metrics.column.name");
  }

  private static Map<Integer, ColumnStats> apply(
      Map<String, String> properties, Set<Integer> sorted) {
    return MetricsModes.of(SCHEMA, properties, sorted).apply(FILE);
  }

  private static ColumnStats bounded(String lower, String upper) {
    return new ColumnStats(9L, 5L, 1L, null, Bytes.utf8(lower), Bytes.utf8(upper));
  }
}
