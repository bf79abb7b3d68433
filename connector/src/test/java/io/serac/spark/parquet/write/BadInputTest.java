package io.serac.spark.parquet.write;

import static io.serac.core.type.Field.optional;
import static io.serac.core.type.Field.required;
import static io.serac.spark.parquet.write.Sample.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.core.type.Type.Simple;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class BadInputTest {
  @TempDir Path folder;

  static Stream<Arguments> invalidValues() {
    GenericArrayData oneNull = new GenericArrayData(new Object[1]);
    return Stream.of(
        arguments(Simple.INT, null, "Column c "),
        arguments(Simple.TIME, null, "Column c "),
        arguments(Type.Struct.of(required(2, "x", Simple.INT)), row((Object) null), "Column c.x "),
        arguments(new Type.ListOf(2, Simple.INT, true), oneNull, "Column c.element "),
        arguments(
            new Type.MapOf(2, Simple.INT, 3, Simple.INT, false),
            new ArrayBasedMapData(oneNull, oneNull),
            "Column c.key "),
        arguments(new Type.Fixed(3), new byte[2], "Column c "),
        arguments(new Type.Decimal(3, 1), Decimal.apply(1000), "Column c "),
        arguments(Simple.UUID, UTF8String.fromString("nope"), "nope"));
  }

  @ParameterizedTest
  @MethodSource("invalidValues")
  void refusesAValueThatItsColumnCannotHold(Type type, Object value, String message) {
    assertThatThrownBy(
            () ->
                Sample.write(
                    folder, Schema.of(required(1, "c", type)), Map.of(), List.of(row(value))))
        .hasMessageContainingAll("INVALID_VALUE", message);
  }

  @Test
  void aFailedWriterCannotFinishAndLeavesNoFile() {
    Schema schema = Schema.of(required(1, "a", Simple.INT), required(2, "b", Simple.INT));
    Path path = folder.resolve("f");
    try (ParquetWriter writer =
        Sample.open(path, schema, Map.of(ParquetProperties.ROW_GROUP_SIZE.key(), "1"))) {
      writer.write(row(1, 1));
      assertThat(path).exists();
      assertThatThrownBy(() -> writer.write(row(2, null))).hasMessageContaining("INVALID_VALUE");
      assertThatThrownBy(writer::finish).isInstanceOf(IllegalStateException.class);
    }
    assertThat(folder).isEmptyDirectory();
  }

  static Stream<Type> typesWithNoColumn() {
    return Stream.of(
        Type.Struct.of(),
        Type.Struct.of(optional(2, "x", Simple.UNKNOWN)),
        new Type.ListOf(2, Simple.UNKNOWN, false),
        new Type.MapOf(2, Simple.INT, 3, Simple.UNKNOWN, false));
  }

  @ParameterizedTest
  @MethodSource("typesWithNoColumn")
  void refusesATypeThatParquetCannotStore(Type type) {
    assertThatThrownBy(
            () -> Sample.open(folder.resolve("f"), Schema.of(optional(1, "c", type)), Map.of()))
        .hasMessageContainingAll("UNSUPPORTED_TYPE", "column c");
  }

  @ParameterizedTest
  @CsvSource({
    "write.parquet.compression-codec, brotli",
    "write.parquet.compression-level, 10",
    "write.parquet.page-row-limit, 0",
    "write.parquet.bloom-filter-fpp.column.c, 1"
  })
  void refusesABadProperty(String key, String value) {
    Map<String, String> properties = new HashMap<>();
    properties.put("write.parquet.compression-codec", "gzip");
    properties.put("write.parquet.bloom-filter-enabled.column.c", "true");
    properties.put(key, value);

    assertThatThrownBy(
            () -> ParquetSettings.of(Schema.of(optional(1, "c", Simple.INT)), properties))
        .hasMessageContainingAll("INVALID_OPTION", key);
  }
}
