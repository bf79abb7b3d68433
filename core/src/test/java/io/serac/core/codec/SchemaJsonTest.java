package io.serac.core.codec;

import static io.serac.core.codec.Samples.assertFails;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.serac.core.error.ErrorCode;
import io.serac.core.type.NameMapping;
import io.serac.core.type.Schema;
import java.io.IOException;
import java.util.stream.IntStream;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaJsonTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          boolean | true | true
          int | -7 | -7
          long | 9007199254740993 | 9007199254740993
          float | 0.1 | 0.1
          double | -0.0 | -0.0
          decimal(9, 2) | "14.20" | 14.20
          date | "1969-12-31" | -1
          time | "00:01:00" | 60000000
          timestamp | "1969-12-31T23:59:59.999999" | -1
          timestamptz | "1970-01-01T00:00:01+00:00" | 1000000
          timestamp_ns | "1970-01-01T00:00:00.000000001" | 1
          timestamptz_ns | "1969-12-31T23:59:59.999999999+00:00" | -1
          string | "é" | é
          uuid | "30313233-3435-3637-3839-616263646566" | 0123456789abcdef
          fixed[2] | "4A4b" | JK
          binary | "4a" | J
          """)
  void defaultsMeanWhatTheyMeanToIceberg(String type, String json, String held) {
    String text =
        column('"' + type + '"', ", \"initial-default\": " + json + ", \"write-default\": " + json);
    Schema schema = SchemaJson.read(text);

    assertThat(schema.field(1).initialDefault()).hasToString(held);
    assertThat(SchemaJson.read(SchemaJson.write(schema))).isEqualTo(schema);
    assertThat(throughIceberg(SchemaJson.write(schema))).isEqualTo(throughIceberg(text));
  }

  @Test
  void nestedDefaultsRoundTrip() throws IOException {
    String text =
        column(
            """
            {"type": "map", "key-id": 2, "key": "date", "value-id": 3, "value-required": false,
             "value": {"type": "list", "element-id": 4, "element-required": false, "element":
               {"type": "struct", "fields": [{"id": 5, "name": "x", "required": false, "type": "int"}]}}}""",
            """
            , "write-default": {"keys": ["1970-01-02", "1970-01-03"], "values": [[{"5": 1}, {"5": null}, {}, null], null]}""");
    Schema schema = SchemaJson.read(text);

    assertThat(schema.field(1).writeDefault())
        .hasToString("{1=[{5=1}, {5=null}, {}, null], 2=null}");
    assertThat(new ObjectMapper().readTree(SchemaJson.write(schema)))
        .isEqualTo(new ObjectMapper().readTree(text));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "unknown",
        "variant",
        "geometry",
        "geometry(srid:4326)",
        "geography",
        "geography(srid:4326)",
        "geography(srid:4326, karney)",
        "decimal(38,0)",
        "INT"
      })
  void typesMeanWhatTheyMeanToIceberg(String type) {
    String text = column('"' + type + '"', "");
    assertThat(SchemaParser.fromJson(SchemaJson.write(SchemaJson.read(text))).asStruct())
        .isEqualTo(SchemaParser.fromJson(text).asStruct());
  }

  @Test
  void nestsAHundredLevelsAndNoMore() {
    Schema deepest = SchemaJson.read(nested(100));

    assertThat(SchemaJson.read(SchemaJson.write(deepest)).allFields()).hasSize(100);
    NameMapping mapping = NameMapping.of(deepest.struct());
    assertThat(NameMappingJson.read(NameMappingJson.write(mapping))).isEqualTo(mapping);
    assertFails(ErrorCode.LIMIT_EXCEEDED, () -> SchemaJson.read(nested(101)), "100 levels");
    assertFails(ErrorCode.LIMIT_EXCEEDED, () -> SchemaJson.read(nested(20_000)), "depth");
  }

  @Test
  void refusesADecimalThatWouldFillTheHeap() {
    String text = column("\"decimal(9,2)\"", ", \"write-default\": \"1E+99999999\"");
    assertFails(ErrorCode.INVALID_SCHEMA, () -> SchemaJson.read(text), "write-default");
  }

  @Test
  void refusesADecimalThatWouldTakeMinutesToParse() {
    String digits = "0".repeat(1000) + "1";
    String text = column("\"decimal(9,2)\"", ", \"write-default\": \"" + digits + '"');
    assertFails(ErrorCode.INVALID_SCHEMA, () -> SchemaJson.read(text), "write-default");
  }

  @Test
  void nameMappingsAreIcebergs() {
    var theirs = MappingUtil.create(SchemaParser.fromJson(nested(3)));
    NameMapping ours = NameMappingJson.read(NameMappingParser.toJson(theirs));

    assertThat(ours).isEqualTo(NameMapping.of(SchemaJson.read(nested(3)).struct()));
    assertThat(NameMappingParser.fromJson(NameMappingJson.write(ours)).asMappedFields())
        .isEqualTo(theirs.asMappedFields());
    assertFails(
        ErrorCode.INVALID_OPTION, () -> NameMappingJson.read("[{\"names\": [1]}]"), "[0].names[0]");
  }

  private static String throughIceberg(String json) {
    return SchemaParser.toJson(SchemaParser.fromJson(json));
  }

  private static String column(String type, String more) {
    return """
        {"type": "struct", "schema-id": 0, "fields": [{"id": 1, "name": "c", "required": false, "type": %s%s}]}"""
        .formatted(type, more);
  }

  private static String nested(int levels) {
    return IntStream.rangeClosed(1, levels)
            .mapToObj(
                id ->
                    "{\"type\":\"struct\",\"fields\":[{\"id\":"
                        + id
                        + ",\"name\":\"f\",\"required\":false,\"type\":")
            .collect(joining())
        + "\"int\""
        + "}]}".repeat(levels);
  }
}
