package io.serac.spark.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.ContentFile.Format;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.core.type.Type.Simple;
import io.serac.spark.testing.Allocation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.orc.OrcProto;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** ORC and Avro files whose numbers, if believed, would fill the heap or the stack. */
class HugeLengthsTest {
  private static final Type ENTRY =
      Type.Struct.of(
          Field.optional(3, "flag", Simple.BOOLEAN),
          Field.optional(4, "text", Simple.STRING),
          Field.optional(5, "real", Simple.DOUBLE));

  @TempDir private Path folder;

  /** The kinds of ORC column that have lengths. Repeated strings go into a dictionary. */
  private enum Column {
    BINARY(Simple.BINARY, 1),
    STRING(Simple.STRING, 1),
    DICTIONARY(Simple.STRING, 3),
    LIST(new Type.ListOf(2, ENTRY, false), 1),
    MAP(new Type.MapOf(2, Simple.INT, 3, Simple.INT, true), 1);

    private final Schema schema;
    private final int copies;

    Column(Type type, int copies) {
      this.schema = Schema.of(Field.required(1, "c", type));
      this.copies = copies;
    }

    List<InternalRow> rows(int... lengths) {
      List<InternalRow> rows = new ArrayList<>();
      for (int length : lengths) {
        Object value = value(Character.toString('a' + rows.size()).repeat(length));
        rows.addAll(Collections.nCopies(copies, new GenericInternalRow(new Object[] {value})));
      }
      return rows;
    }

    private Object value(String text) {
      InternalRow entry = new GenericInternalRow(new Object[] {true, UTF8String.EMPTY_UTF8, 0.5});
      return switch (this) {
        case BINARY -> text.getBytes(UTF_8);
        case STRING, DICTIONARY -> UTF8String.fromString(text);
        case LIST -> new GenericArrayData(Collections.nCopies(text.length(), entry).toArray());
        case MAP -> {
          GenericArrayData zeros = new GenericArrayData(new int[text.length()]);
          yield new ArrayBasedMapData(zeros, zeros);
        }
      };
    }
  }

  @ParameterizedTest
  @EnumSource
  void aDamagedOrcLengthAllocatesNothing(Column column) throws IOException {
    TestFile file = TestFile.in(folder, Format.ORC);
    file.write(column.schema, codec("none"), column.rows(1000, 70, 300));
    byte[] bytes = Files.readAllBytes(file.path());
    int run = Bytes.indexOf(bytes, HexFormat.of().parseHex("03e80046012c")) - 2;
    // This run says three times 0x0AAAAAAA.
    ByteBuffer.wrap(bytes).put(run, (byte) 0x18).putInt(run + 1, 0x0AAAAAAA);
    Files.write(file.path(), bytes);

    Allocation.assertSmall(
        () ->
            assertThatThrownBy(() -> file.read(column.schema.struct()))
                .hasFieldOrPropertyWithValue("code", ErrorCode.CORRUPT_FILE)
                .hasMessageContaining(file.path().toString()));
  }

  @ParameterizedTest
  @CsvSource({
    "BINARY, 5000000",
    "STRING, 5000000",
    "DICTIONARY, 5000000",
    "LIST, 70000",
    "MAP, 140000"
  })
  void aTrueOrcLengthIsReadHoweverSmallItsStripe(Column column, int length) {
    TestFile file = TestFile.in(folder, Format.ORC);
    List<InternalRow> rows = column.rows(1, length);
    file.write(column.schema, codec("zstd"), rows);

    assertThat(file.length()).isLessThan(20_000);
    assertThat(file.read(column.schema.struct()).equals(AllTypes.plain(column.schema, rows)))
        .isTrue();
  }

  @Test
  void orcTypesOfAnyDepthAreRefused() throws IOException {
    OrcProto.Footer.Builder footer = OrcProto.Footer.newBuilder();
    for (int id = 1; id < 50_000; id++) {
      footer.addTypes(OrcProto.Type.newBuilder().setKind(OrcProto.Type.Kind.LIST).addSubtypes(id));
    }
    byte[] types = footer.build().toByteArray();
    byte[] postScript =
        OrcProto.PostScript.newBuilder()
            .setMagic("ORC")
            .setFooterLength(types.length)
            .build()
            .toByteArray();
    TestFile file = TestFile.in(folder, Format.ORC);
    Files.write(
        file.path(), Bytes.concat(types, postScript, new byte[] {(byte) postScript.length}));

    assertThatThrownBy(file::describe)
        .hasFieldOrPropertyWithValue("code", ErrorCode.LIMIT_EXCEEDED);
  }

  @Test
  void anAvroSchemaThatDoublesAtEachLevelIsRefused() throws IOException {
    var schema = SchemaBuilder.builder().intType();
    for (int level = 0; level < 40; level++) {
      var fields = SchemaBuilder.record("r" + level).fields();
      schema =
          fields.name("a").type(schema).noDefault().name("b").type(schema).noDefault().endRecord();
    }
    TestFile file = TestFile.in(folder, Format.AVRO);
    new DataFileWriter<>(new GenericDatumWriter<>()).create(schema, file.path().toFile()).close();

    assertThatThrownBy(file::describe)
        .hasFieldOrPropertyWithValue("code", ErrorCode.LIMIT_EXCEEDED);
  }

  private static Map<String, String> codec(String name) {
    return Map.of("write.orc.compression-codec", name);
  }
}
