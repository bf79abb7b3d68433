package io.serac.spark.parquet.read;

import static io.serac.core.type.Field.optional;
import static io.serac.core.type.Type.Simple.INT;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.filter.Condition;
import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.spark.testing.SharedSpark;
import io.serac.spark.vector.SparkRows;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.parquet.example.data.Group;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Layouts and types that Serac never writes, but imported files have. */
@ExtendWith(SharedSpark.class)
class OtherWritersTest {
  private static final Field VARIANT = optional(1, "v", Type.Simple.VARIANT);
  private static final String VARIANTS =
      """
      SELECT parse_json(json) v FROM VALUES (NULL), ('null'), ('7'), ('"text"'), ('{}'),
        ('{"a": 1, "b": ["x", 2, null], "c": {"d": 1.25}}'), ('{"a": "one", "rest": [true]}'),
        ('{"b": [], "c": {"d": null, "e": 1e3}}') t(json)""";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"INT96", "TIMESTAMP_MILLIS"})
  void readsSparksLegacyFormat(String timestamps, SparkSession spark) throws IOException {
    spark.conf().set("spark.sql.parquet.writeLegacyFormat", true);
    spark.conf().set("spark.sql.parquet.outputTimestampType", timestamps);
    String select =
        """
        SELECT timestamp_millis(id * 86400123 - 999999999) time, CAST(id - 50 AS %s) tiny,
          CAST(id / -8 AS DECIMAL(9, 3)) price, array(array(CAST(id AS INT)), array()) lists,
          map(CAST(id AS INT), nullif(CAST(id AS INT), 3)) pairs FROM range(100)""";
    Type.Struct columns =
        Type.Struct.of(
            optional(1, "time", Type.Simple.TIMESTAMPTZ),
            optional(2, "tiny", INT),
            optional(3, "price", new Type.Decimal(9, 3)),
            optional(4, "lists", new Type.ListOf(5, new Type.ListOf(6, INT, true), true)),
            optional(7, "pairs", new Type.MapOf(8, INT, 9, INT, false)));
    byte[] file = write(spark.sql(select.formatted("TINYINT")));
    List<Map<Integer, Object>> expected =
        SparkRows.collect(spark.sql(select.formatted("INT")), columns);

    Query query = new Query(columns).byName();
    assertThat(query.read(file).rows()).isEqualTo(expected);
    assertThat(query.where(1, Condition.equalTo(expected.get(5).get(1))).read(file).rows())
        .containsExactly(expected.get(5));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a BIGINT, b ARRAY<STRING>, c STRUCT<d: DECIMAL(9, 2)>", "STRING"})
  void reassemblesVariants(String shredding, SparkSession spark) throws IOException {
    spark.conf().set("spark.sql.variant.writeShredding.enabled", !shredding.isEmpty());
    spark.conf().set("spark.sql.variant.forceShreddingSchemaForTest", shredding);
    byte[] file = write(spark.sql(VARIANTS));

    assertThat(Bytes.wrap(file).toString().contains("typed_value")).isEqualTo(!shredding.isEmpty());
    assertThat(Query.of(VARIANT).byName().read(file).rows())
        .isEqualTo(SparkRows.collect(spark.sql(VARIANTS), Type.Struct.of(VARIANT)));
    assertThat(Query.of(VARIANT).byName().where(1, Condition.notNull()).read(file).rows())
        .hasSize(7);
  }

  @Test
  void ordersUnsignedNumbersAsUnsigned() {
    byte[] file =
        ExampleFiles.write(
            "required int32 small (UINT_32) = 1; required int64 large (UINT_64) = 2;",
            2,
            writer -> writer.withBloomFilterEnabled(true).withDictionaryEncoding(false),
            (group, row) -> group.append("small", -row).append("large", (long) -row));
    Query query =
        Query.of(
            optional(1, "small", Type.Simple.LONG), optional(2, "large", new Type.Decimal(20, 0)));
    Map<Integer, Object> highest =
        Map.of(1, 4294967295L, 2, new BigDecimal("18446744073709551615"));

    highest.forEach(
        (id, value) ->
            assertThat(query.where(id, Condition.equalTo(value)).read(file).rows())
                .containsExactly(highest));
  }

  @Test
  void readsOldListsAndMaps() {
    byte[] file =
        ExampleFiles.write(
            """
            repeated int32 bare;
            optional group tuples (LIST) { repeated group tuples_tuple { required int32 x; } }
            optional group pairs (MAP_KEY_VALUE) {
              repeated group map { required int32 k; optional int32 v; } }
            """,
            1,
            (group, row) -> {
              group.append("bare", 1).append("bare", 2);
              group.addGroup("tuples").addGroup(0).add("x", 3);
              Group entry = group.addGroup("pairs").addGroup(0);
              entry.append("k", 4).append("v", 5);
            });
    Query query =
        Query.of(
            optional(1, "bare", new Type.ListOf(2, INT, true)),
            optional(3, "tuples", new Type.ListOf(4, Type.Struct.of(optional(5, "x", INT)), true)),
            optional(6, "pairs", new Type.MapOf(7, INT, 8, INT, false)));

    assertThat(query.byName().read(file).rows())
        .containsExactly(Map.of(1, List.of(1, 2), 3, List.of(Map.of(5, 3)), 6, Map.of(4, 5)));
  }

  private byte[] write(Dataset<Row> rows) throws IOException {
    rows.coalesce(1).write().mode("append").parquet(folder.toString());
    try (Stream<Path> files = Files.list(folder)) {
      return Files.readAllBytes(
          files.filter(f -> f.toString().endsWith(".parquet")).findAny().orElseThrow());
    }
  }
}
