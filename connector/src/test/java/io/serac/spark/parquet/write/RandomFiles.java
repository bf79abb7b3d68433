package io.serac.spark.parquet.write;

import static io.serac.spark.parquet.write.ParquetProperties.BLOOM_FILTER_ENABLED;
import static io.serac.spark.parquet.write.ParquetProperties.BLOOM_FILTER_MAX_BYTES;
import static io.serac.spark.parquet.write.ParquetProperties.CODEC;
import static io.serac.spark.parquet.write.ParquetProperties.DICTIONARY_ENABLED;
import static io.serac.spark.parquet.write.ParquetProperties.DICTIONARY_SIZE;
import static io.serac.spark.parquet.write.ParquetProperties.PAGE_ROW_LIMIT;
import static io.serac.spark.parquet.write.ParquetProperties.PAGE_SIZE;
import static io.serac.spark.parquet.write.ParquetProperties.PAGE_VERSION;
import static io.serac.spark.parquet.write.ParquetProperties.ROW_GROUP_SIZE;

import com.google.common.collect.Lists;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.core.type.Type.Simple;
import io.serac.spark.convert.SparkTypes;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;

/** Writes random rows of a random schema under random settings. */
final class RandomFiles {
  /** The simple types that Spark's own reader knows. */
  static final List<Type> SPARK_TYPES =
      List.of(
          Simple.BOOLEAN,
          Simple.INT,
          Simple.LONG,
          Simple.FLOAT,
          Simple.DOUBLE,
          Simple.DATE,
          Simple.TIMESTAMP,
          Simple.TIMESTAMPTZ,
          Simple.STRING,
          Simple.BINARY);

  private static final List<String> NAMES = List.of("c", "a b", "#", "x.y", "1", "größe語", "a,=(");

  private final Random random;
  private final List<Type> simpleTypes;
  private int lastId;

  RandomFiles(long seed, Type... otherTypes) {
    this.random = new Random(new SplittableRandom(seed).nextLong());
    this.simpleTypes = Stream.concat(SPARK_TYPES.stream(), Stream.of(otherTypes)).toList();
  }

  Sample write(Path folder, int maxDepth) {
    Type.Struct struct = struct(2 + random.nextInt(8), maxDepth);
    Schema schema = new Schema(0, struct, Set.of());
    Supplier<Object> values = RandomValues.of(Field.required(0, "row", struct), random);
    List<InternalRow> rows =
        Stream.generate(values)
            .limit(pick(1, 9, 400, 1500, 1500))
            .map(InternalRow.class::cast)
            .toList();
    List<InternalRow> given = rows;
    if (random.nextBoolean()) {
      // As in Spark, one row object is filled again for each row.
      given = Lists.transform(rows, UnsafeProjection.create(SparkTypes.toSpark(struct))::apply);
    }
    return Sample.write(folder, schema, properties(schema), given);
  }

  private Map<String, String> properties(Schema schema) {
    Map<String, String> properties = new HashMap<>();
    properties.put(CODEC.key(), pick("zstd", "gzip", "snappy", "lz4", "uncompressed"));
    properties.put(PAGE_VERSION.key(), pick("v1", "v2"));
    properties.put(PAGE_ROW_LIMIT.key(), pick("7", "64", "200", "20000"));
    properties.put(PAGE_SIZE.key(), pick("300", "2000", "1000000"));
    properties.put(ROW_GROUP_SIZE.key(), pick("6000", "30000", "100000000"));
    properties.put(DICTIONARY_SIZE.key(), pick("0", "100", "1000", "2000000"));
    properties.put(BLOOM_FILTER_MAX_BYTES.key(), pick("1", "1000", "1000000"));
    for (Field field : schema.allFields()) {
      String name = schema.nameOf(field.id());
      properties.put(BLOOM_FILTER_ENABLED.key() + name, pick("true", "false"));
      properties.put(DICTIONARY_ENABLED.key() + name, pick("true", "true", "true", "false"));
    }
    return properties;
  }

  private Type.Struct struct(int size, int depth) {
    return new Type.Struct(
        Stream.generate(() -> field(pick(NAMES.toArray(String[]::new)) + lastId, depth))
            .limit(size)
            .toList());
  }

  private Field field(String name, int depth) {
    return new Field(++lastId, name, type(depth), random.nextInt(3) == 0);
  }

  private Type type(int depth) {
    return switch (random.nextInt(depth > 0 ? 0 : 3, 9)) {
      case 0 -> struct(1 + random.nextInt(3), depth - 1);
      case 1 -> new Type.ListOf(field("element", depth - 1));
      case 2 ->
          new Type.MapOf(
              Field.required(++lastId, "key", pick(Simple.STRING, Simple.INT)),
              field("value", depth - 1));
      case 3 ->
          pick(new Type.Decimal(pick(3, 9, 10, 18, 19, 38), 2), new Type.Fixed(pick(1, 9, 70)));
      default -> simpleTypes.get(random.nextInt(simpleTypes.size()));
    };
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
