package io.serac.spark.parquet.write;

import static org.apache.iceberg.expressions.Expressions.alwaysTrue;
import static org.apache.iceberg.expressions.Expressions.and;
import static org.apache.iceberg.expressions.Expressions.equal;
import static org.apache.iceberg.expressions.Expressions.isNaN;
import static org.apache.iceberg.expressions.Expressions.isNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.type.Bytes;
import io.serac.core.type.Field;
import io.serac.core.type.Schema;
import io.serac.core.type.Type;
import io.serac.core.type.Type.Simple;
import io.serac.core.type.Values;
import io.serac.spark.convert.SparkTypes;
import io.serac.spark.testing.SharedSpark;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expression;
import org.apache.parquet.hadoop.ColumnIndexValidator;
import org.apache.parquet.io.LocalInputFile;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Random files come back the same from the readers of other projects. */
class OtherReadersTest {
  @TempDir Path folder;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("serac.test.seeds", 20));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  @ExtendWith(SharedSpark.class)
  void sparkReadsTheRows(long seed, SparkSession spark) {
    Sample sample = new RandomFiles(seed, Simple.VARIANT).write(folder, 3);
    Type.Struct struct = sample.schema().struct();
    spark.conf().set("spark.sql.codegen.wholeStage", false);
    spark.conf().set("spark.sql.parquet.columnarReaderBatchSize", 150);

    InternalRow[] read =
        spark
            .read()
            .schema(SparkTypes.toSpark(struct))
            .parquet(sample.path().toString())
            .queryExecution()
            .executedPlan()
            .executeCollect();

    assertThat(Stream.of(read).map(row -> Sample.plain(struct, row)).toList())
        .isEqualTo(sample.rows());
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void icebergReadsNestedRows(long seed) throws IOException {
    Sample sample = new RandomFiles(1000 + seed, Simple.UUID, Simple.VARIANT).write(folder, 3);
    assertThat(IcebergReader.byRow(sample, alwaysTrue())).isEqualTo(sample.rows());
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void icebergReadsFlatRowsVectorized(long seed) throws IOException {
    Sample sample = new RandomFiles(2000 + seed, Simple.UUID).write(folder, 0);
    assertThat(IcebergReader.vectorized(sample)).isEqualTo(sample.rows());
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void parquetFindsTheColumnIndexesTrue(long seed) throws IOException {
    Sample sample = new RandomFiles(3000 + seed, Simple.UUID).write(folder, 2);
    assertThat(ColumnIndexValidator.checkContractViolations(new LocalInputFile(sample.path())))
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void icebergSkipsNoRowThatMatches(long seed) throws IOException {
    Sample sample = new RandomFiles(6000 + seed).write(folder, 0);
    List<Object> row = sample.rows().get(sample.rows().size() / 2);
    Expression filter = alwaysTrue();
    for (int i = 0; i < row.size(); i++) {
      filter = and(filter, matching(sample.schema().columns().get(i), row.get(i)));
    }
    assertThat(IcebergReader.byRow(sample, filter)).contains(row);
  }

  private static Expression matching(Field column, Object value) {
    if (value == null || Values.isNaN(value)) {
      return value == null ? isNull(column.name()) : isNaN(column.name());
    }
    if (value instanceof Bytes bytes) {
      return equal(
          column.name(),
          column.type() == Simple.STRING ? bytes.toString() : ByteBuffer.wrap(bytes.array()));
    }
    return equal(column.name(), value);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a b", "#", "x.y", "1st", "größe語"})
  void icebergSkipsRowGroupsByAColumnOfAnyName(String name) throws IOException {
    Schema schema = Schema.of(Field.optional(1, name, Simple.INT));
    Map<String, String> properties = Map.of(ParquetProperties.ROW_GROUP_SIZE.key(), "1");
    Sample sample =
        Sample.write(
            folder, schema, properties, List.of(Sample.row(1), Sample.row(2), Sample.row(3)));

    assertThat(IcebergReader.byRow(sample, equal(name, 2))).containsExactly(List.of(2));
  }

  @Test
  void icebergReadsNullsForAnUnknownColumn() throws IOException {
    Schema schema =
        Schema.of(Field.optional(1, "later", Simple.UNKNOWN), Field.optional(2, "n", Simple.INT));
    Sample sample = Sample.write(folder, schema, Map.of(), List.of(Sample.row(null, 7)));

    assertThat(IcebergReader.byRow(sample, alwaysTrue())).containsExactly(Arrays.asList(null, 7));
  }
}
