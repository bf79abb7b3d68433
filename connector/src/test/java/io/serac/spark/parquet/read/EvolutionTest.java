package io.serac.spark.parquet.read;

import static io.serac.core.type.Field.optional;
import static io.serac.core.type.Type.Simple.DOUBLE;
import static io.serac.core.type.Type.Simple.INT;
import static io.serac.core.type.Type.Simple.LONG;
import static io.serac.core.type.Type.Simple.STRING;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Condition;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.ReservedFields;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.parquet.example.data.Group;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Files that were written before the table's schema became what it is. */
class EvolutionTest {
  /** Row 0 has a point and two items, row 1 neither, row 2 a point of nulls and no items. */
  private static final byte[] NESTED =
      ExampleFiles.write(
          """
          required int32 id = 1;
          optional group point = 2 { optional int32 x = 3; }
          optional group items (LIST) = 4 {
            repeated group list { optional group element = 5 { optional int32 price = 6; } } }
          """,
          3,
          (group, row) -> {
            group.add("id", row);
            if (row != 1) {
              Group point = group.addGroup("point");
              Group items = group.addGroup("items");
              if (row == 0) {
                point.add("x", 7);
                items.addGroup("list").addGroup("element").add("price", 5);
                items.addGroup("list");
              }
            }
          });

  private static final byte[] NARROW =
      ExampleFiles.write(
          """
          required int32 count = 1; required float ratio = 2; required int32 day (DATE) = 3;
          required int32 price (DECIMAL(5,2)) = 4;
          """,
          100,
          writer ->
              writer
                  .withBloomFilterEnabled(true)
                  .withDictionaryEncoding(false)
                  .withPageRowCountLimit(10),
          (group, row) ->
              group
                  .append("count", -row)
                  .append("ratio", row / 3f)
                  .append("day", row)
                  .append("price", -row));

  private static final Field ID = optional(1, "id", INT);
  private static final Field ADDED = optional(9, "added", INT).withDefaults(42, null);

  @Test
  void findsColumnsByIdNotByName() {
    Query query = Query.of(optional(8, "id", INT), optional(1, "renamed", INT));

    assertThat(query.read(NESTED).column(1)).containsExactly(0, 1, 2);
    assertThat(query.read(NESTED).column(8)).containsExactly(null, null, null);
  }

  @Test
  void prefersThePartitionValueToTheDefault() {
    assertThat(Query.of(ADDED).read(NESTED).column(9)).containsExactly(42, 42, 42);
    assertThat(Query.of(ADDED).inPartition(Map.of(9, 5)).read(NESTED).column(9))
        .containsExactly(5, 5, 5);
    assertThat(
            Query.of(ADDED).inPartition(Collections.singletonMap(9, null)).read(NESTED).column(9))
        .containsExactly(null, null, null);
  }

  @Test
  void buildsAnAbsentStructAroundItsPartitionValue() {
    Field place = optional(10, "place", Type.Struct.of(optional(11, "city", STRING), ADDED));
    Bytes city = Bytes.utf8("Oslo");

    assertThat(Query.of(place).inPartition(Map.of(11, city)).read(NESTED).column(10))
        .containsOnly(Map.of(11, city, 9, 42));
    assertThat(Query.of(place).read(NESTED).column(10)).containsExactly(null, null, null);
  }

  @Test
  void keepsTheShapeOfGroupsWhoseLeavesAreAllNew() {
    Type.Struct added = Type.Struct.of(ADDED);
    Map<Integer, Integer> filled = Map.of(9, 42);

    assertThat(Query.of(optional(2, "point", added)).read(NESTED).column(2))
        .containsExactly(filled, null, filled);
    assertThat(
            Query.of(optional(4, "items", new Type.ListOf(5, added, false))).read(NESTED).column(4))
        .containsExactly(asList(filled, null), null, List.of());
  }

  @Test
  void aNewFieldIsNullWhereItsStructIs() {
    Query query =
        Query.of(ID, optional(2, "point", Type.Struct.of(ADDED))).select(Type.Struct.of(ID));

    assertThat(query.where(9, Condition.equalTo(42)).read(NESTED).column(1)).containsExactly(0, 2);
    assertThat(query.where(9, Condition.isNull()).read(NESTED).column(1)).containsExactly(1);
    assertThat(query.where(9, Condition.equalTo(1)).read(NESTED).rows()).isEmpty();
  }

  @Test
  void leavesFiltersOnRowLineageToTheCaller() {
    int id = ReservedFields.ROW_ID.id();

    assertThat(
            Query.of(ReservedFields.ROW_ID)
                .where(id, Condition.equalTo(1L))
                .read(NESTED)
                .column(id))
        .containsExactly(null, null, null);
  }

  static Stream<List<Object>> promotions() {
    return Stream.of(
        List.of(optional(1, "count", LONG), -50L),
        List.of(optional(2, "ratio", DOUBLE), (double) (50 / 3f)),
        List.of(optional(3, "day", Type.Simple.TIMESTAMP), 50 * Values.MICROS_PER_DAY),
        List.of(optional(4, "price", new Type.Decimal(18, 2)), new BigDecimal("-0.50")),
        List.of(optional(4, "price", new Type.Decimal(38, 2)), new BigDecimal("-0.50")));
  }

  @ParameterizedTest
  @MethodSource("promotions")
  void readsAndFiltersPromotedColumns(List<Object> fieldAndValue) {
    Field field = (Field) fieldAndValue.get(0);
    Object value = fieldAndValue.get(1);
    Query query =
        Query.of(field, ReservedFields.POSITION).where(field.id(), Condition.equalTo(value));

    assertThat(query.read(NARROW).rows())
        .containsExactly(Map.of(field.id(), value, ReservedFields.POSITION.id(), 50L));
  }

  static Stream<Field> mismatches() {
    return Stream.of(
        optional(1, "count", STRING),
        optional(1, "count", new Type.ListOf(7, INT, false)),
        optional(3, "day", Type.Simple.TIMESTAMPTZ),
        optional(4, "price", INT),
        optional(4, "price", new Type.Decimal(4, 2)),
        optional(4, "price", new Type.Decimal(9, 3)));
  }

  @ParameterizedTest
  @MethodSource("mismatches")
  void refusesATypeThatWouldChangeValues(Field field) {
    assertThatThrownBy(() -> Query.of(field).read(NARROW))
        .hasFieldOrPropertyWithValue("code", ErrorCode.SCHEMA_MISMATCH)
        .hasMessageContainingAll(MemoryFile.PATH, field.name());
  }

  @Test
  void aFileWithoutIdsNeedsANameMapping() {
    byte[] file = ExampleFiles.write("required int32 id;", 1, (group, row) -> group.add("id", 3));

    assertThat(Query.of(ID).byName().read(file).column(1)).containsExactly(3);
    assertThatThrownBy(() -> Query.of(ID).read(file))
        .hasFieldOrPropertyWithValue("code", ErrorCode.SCHEMA_MISMATCH)
        .hasMessageContaining("schema.name-mapping.default");
  }
}
