package io.serac.spark.parquet.read;

import static java.util.stream.Collectors.joining;

import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;

/** A file of random rows, written with random encodings, codec, page version and sizes. */
final class RandomFile {
  static final List<CompressionCodecName> CODECS =
      List.of(
          CompressionCodecName.UNCOMPRESSED,
          CompressionCodecName.SNAPPY,
          CompressionCodecName.GZIP,
          CompressionCodecName.ZSTD,
          CompressionCodecName.LZ4,
          CompressionCodecName.LZ4_RAW);

  final Random random;
  final RandomData data;
  final Schema schema;
  final List<Map<Integer, Object>> rows;
  final byte[] bytes;

  RandomFile(long seed, int maxRows) {
    this(seed, maxRows, writer -> {});
  }

  RandomFile(long seed, int maxRows, ExampleFiles.Options overrides) {
    random = new Random(new SplittableRandom(seed).nextLong());
    data = new RandomData(random);
    schema = new Schema(0, data.struct(0), Set.of());
    rows =
        IntStream.range(0, random.nextInt(maxRows))
            .mapToObj(i -> data.row(schema.struct(), i))
            .toList();
    bytes =
        ExampleFiles.write(
            declare(schema.columns()),
            rows.size(),
            writer -> {
              configure(writer);
              overrides.accept(writer);
            },
            (group, row) -> addFields(group, schema.struct(), rows.get(row)));
  }

  private void configure(ExampleParquetWriter.Builder writer) {
    writer
        .withCompressionCodec(data.oneOf(CODECS))
        .withWriterVersion(data.oneOf(List.of(WriterVersion.values())))
        .withDictionaryEncoding(random.nextInt(3) > 0)
        .withDictionaryPageSize(data.oneOf(List.of(200, 2000, 100_000)))
        .withPageRowCountLimit(data.oneOf(List.of(7, 50, 300, 20_000)))
        .withMinRowCountForPageSizeCheck(1)
        .withRowGroupRowCountLimit(data.oneOf(List.of(130, 700, 100_000)))
        .withByteStreamSplitEncoding(random.nextBoolean())
        .withBloomFilterEnabled(random.nextBoolean())
        .withMaxBloomFilterBytes(1024)
        .withSizeStatisticsEnabled(random.nextBoolean())
        .withColumnIndexTruncateLength(data.oneOf(List.of(2, 64)))
        .withStatisticsTruncateLength(data.oneOf(List.of(2, 64)));
    for (Field field : schema.allFields()) {
      if (!schema.isRepeated(field.id())) {
        writer.withStatisticsEnabled(schema.nameOf(field.id()), random.nextInt(8) > 0);
      }
    }
  }

  private String declare(List<Field> fields) {
    return fields.stream().map(this::declare).collect(joining(" "));
  }

  private String declare(Field field) {
    String pattern =
        switch (field.type().kind()) {
          case BOOLEAN -> "boolean %s";
          case INT -> "int32 %s";
          case LONG -> "int64 %s";
          case FLOAT -> "float %s";
          case DOUBLE -> "double %s";
          case DATE -> "int32 %s (DATE)";
          case TIMESTAMP -> "int64 %s (TIMESTAMP(MICROS,false))";
          case TIMESTAMPTZ -> "int64 %s (TIMESTAMP(MICROS,true))";
          case STRING -> "binary %s (STRING)";
          case UUID -> "fixed_len_byte_array(16) %s (UUID)";
          case FIXED -> "fixed_len_byte_array(3) %s";
          case DECIMAL -> declare((Type.Decimal) field.type());
          case STRUCT -> "group %s";
          case LIST -> "group %s (LIST)";
          case MAP -> "group %s (MAP)";
          default -> "binary %s";
        };
    String inside = declare(field.type().fields());
    String end =
        switch (field.type().kind()) {
          case STRUCT -> " { " + inside + " }";
          case LIST -> " { repeated group list { " + inside + " } }";
          case MAP -> " { repeated group key_value { " + inside + " } }";
          default -> ";";
        };
    String repetition = field.required() ? "required " : "optional ";
    return repetition + pattern.formatted(field.name()) + " = " + field.id() + end;
  }

  private String declare(Type.Decimal type) {
    List<String> stored =
        List.of("binary", "fixed_len_byte_array(" + type.byteWidth() + ")", "int64", "int32");
    int choices = type.precision() > 18 ? 2 : type.precision() > 9 ? 3 : 4;
    return data.oneOf(stored.subList(0, choices))
        + " %s (DECIMAL("
        + type.precision()
        + ","
        + type.scale()
        + "))";
  }

  private static void addFields(Group group, Type struct, Map<?, ?> byId) {
    struct.fields().forEach(field -> add(group, field, byId.get(field.id())));
  }

  private static void add(Group group, Field field, Object value) {
    String name = field.name();
    List<Field> inner = field.type().fields();
    if (value instanceof List<?> elements) {
      Group list = group.addGroup(name);
      elements.forEach(element -> add(list.addGroup(0), inner.get(0), element));
    } else if (value instanceof Map<?, ?> byId && field.type() instanceof Type.Struct) {
      addFields(group.addGroup(name), field.type(), byId);
    } else if (value instanceof Map<?, ?> entries) {
      Group map = group.addGroup(name);
      entries.forEach(
          (key, mapped) -> {
            Group entry = map.addGroup(0);
            add(entry, inner.get(0), key);
            add(entry, inner.get(1), mapped);
          });
    } else if (value != null) {
      addLeaf(group, name, value instanceof BigDecimal decimal ? decimal.unscaledValue() : value);
    }
  }

  private static void addLeaf(Group group, String name, Object value) {
    PrimitiveType stored = group.getType().getType(name).asPrimitiveType();
    switch (stored.getPrimitiveTypeName()) {
      case BOOLEAN -> group.add(name, (Boolean) value);
      case INT32 -> group.add(name, ((Number) value).intValue());
      case INT64 -> group.add(name, ((Number) value).longValue());
      case FLOAT -> group.add(name, (Float) value);
      case DOUBLE -> group.add(name, (Double) value);
      default ->
          group.add(
              name,
              Binary.fromConstantByteArray(
                  value instanceof BigInteger digits
                      ? padded(digits, stored.getTypeLength())
                      : ((Bytes) value).array()));
    }
  }

  private static byte[] padded(BigInteger digits, int length) {
    byte[] least = digits.toByteArray();
    byte[] bytes = new byte[Math.max(length, least.length)];
    Arrays.fill(bytes, (byte) (digits.signum() >> 1));
    System.arraycopy(least, 0, bytes, bytes.length - least.length, least.length);
    return bytes;
  }
}
