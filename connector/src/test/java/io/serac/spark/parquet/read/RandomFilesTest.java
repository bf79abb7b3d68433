package io.serac.spark.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.core.type.Field;
import io.serac.core.type.Type;
import io.serac.spark.convert.SparkTypes;
import io.serac.spark.testing.SharedSpark;
import io.serac.spark.vector.SparkRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedSpark.class)
class RandomFilesTest {
  @Test
  void agreesWithSparksReader(SparkSession spark, @TempDir Path folder) throws IOException {
    // Spark's vectorized reader lacks BYTE_STREAM_SPLIT, and neither of its readers has UUIDs.
    spark.conf().set("spark.sql.parquet.enableVectorizedReader", false);
    spark.conf().set("spark.sql.codegen.wholeStage", false);
    for (int seed = 0; seed < 25; seed++) {
      RandomFile file = new RandomFile(seed, 600);
      Type.Struct columns =
          new Type.Struct(file.schema.columns().stream().filter(f -> !hasUuid(f)).toList());
      Path path = Files.write(folder.resolve(seed + ".parquet"), file.bytes);
      Dataset<Row> query =
          spark.read().schema(SparkTypes.toSpark(columns)).parquet(path.toString());

      assertThat(new Query(columns).read(file.bytes).rows())
          .as("seed %d", seed)
          .isEqualTo(SparkRows.collect(query, columns));
    }
  }

  private static boolean hasUuid(Field field) {
    return field.type() == Type.Simple.UUID
        || field.type().fields().stream().anyMatch(RandomFilesTest::hasUuid);
  }

  @Test
  void returnsExactlyTheRowsAskedFor() {
    for (int seed = 0; seed < Integer.getInteger("serac.test.seeds", 150); seed++) {
      RandomFile file = new RandomFile(seed, seed % 25 == 0 ? 12_000 : 900);
      for (int i = 0; i < 8; i++) {
        RandomRequest request = new RandomRequest(file);
        Query query = request.query();
        int cut = file.random.nextInt(file.bytes.length);
        List<Object> rows = new ArrayList<>(query.split(0, cut).read(file.bytes).rows());
        rows.addAll(query.split(cut, file.bytes.length - cut).read(file.bytes).rows());

        assertThat(rows).as("seed %d: %s", seed, request).isEqualTo(request.expected());
      }
    }
  }
}
