package io.serac.core.type;

import static io.serac.core.toy.Refusals.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.error.ErrorCode;
import io.serac.core.toy.EdgyValues;
import io.serac.core.type.Type.Simple;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SchemaTest {
  private static final Field X = Field.optional(4, "x", Simple.INT);
  private static final Field POINT =
      Field.optional(1, "point", Type.Struct.of(X, Field.optional(5, "y", Simple.INT)));
  private static final Schema SCHEMA =
      Schema.of(
          POINT,
          Field.optional(2, "tags", new Type.ListOf(6, Simple.STRING, true)),
          Field.optional(3, "Tags", Simple.INT));

  @Test
  void findsFieldsAtAnyDepth() {
    assertThat(SCHEMA.field(List.of("POINT", "x"), false)).isEqualTo(X);
    assertThat(SCHEMA.find(List.of("POINT", "x"), true)).isEmpty();
    assertThat(SCHEMA.nameOf(6)).isEqualTo("tags.element");
    assertThat(SCHEMA.isRepeated(6)).isTrue();
    assertThat(SCHEMA.isRepeated(4)).isFalse();
    assertThat(SCHEMA.select(Set.of(4)).fields())
        .containsExactly(POINT.withType(Type.Struct.of(X)));
  }

  @Test
  void namesThatDifferOnlyInCaseMustBeSpelledExactly() {
    assertThat(SCHEMA.field(List.of("Tags"), false).id()).isEqualTo(3);
    assertFails(ErrorCode.COLUMN_NOT_FOUND, () -> SCHEMA.find(List.of("TAGS"), false));
  }

  @Test
  void refusesAnIdUsedTwice() {
    assertFails(ErrorCode.INVALID_SCHEMA, () -> Schema.of(POINT, X));
  }

  @Test
  void refusesNestingPastTheLimit() {
    assertThat(Schema.of(nested(100)).pathTo(100)).hasSize(100);
    assertFails(ErrorCode.LIMIT_EXCEEDED, () -> Schema.of(nested(101)));
    assertFails(ErrorCode.LIMIT_EXCEEDED, () -> Schema.of(nested(100_000)));
  }

  @Test
  void promotesOnlyAsTheSpecAllows() {
    Stream<String> promotions =
        EdgyValues.TYPES.stream()
            .flatMap(
                from ->
                    EdgyValues.TYPES.stream()
                        .filter(to -> !from.equals(to) && from.promotesTo(to, 3))
                        .map(to -> from + " " + to));
    assertThat(promotions)
        .containsOnly("int long", "float double", "date timestamp", "date timestamp_ns");
    assertThat(Simple.DATE.promotesTo(Simple.TIMESTAMP, 2)).isFalse();
    assertThat(new Type.Decimal(9, 2).promotesTo(new Type.Decimal(10, 2), 1)).isTrue();
    assertThat(new Type.Decimal(9, 2).promotesTo(new Type.Decimal(8, 2), 3)).isFalse();
  }

  private static Field nested(int levels) {
    Field field = Field.optional(levels, "f", Simple.INT);
    for (int id = levels - 1; id > 0; id--) {
      field = Field.optional(id, "f", Type.Struct.of(field));
    }
    return field;
  }
}
