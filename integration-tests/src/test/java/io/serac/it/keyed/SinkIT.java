package io.serac.it.keyed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.it.lake.Engine;
import io.serac.it.lake.Lake;
import io.serac.it.lake.Mode;
import io.serac.it.lake.SharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The streaming sink, fed from a folder of JSON files. */
@ExtendWith(SharedSpark.class)
class SinkIT {
  private Path folder;
  private Lake lake;
  private int files;

  @BeforeEach
  void start(@TempDir Path root) throws IOException {
    folder = root;
    Files.createDirectory(root.resolve("in"));
    SparkSession spark = SparkSession.active();
    spark.conf().set("spark.sql.shuffle.partitions", 1);
    spark.conf().set("spark.sql.catalog.dying", DyingCatalog.class.getName());
    spark.conf().set("spark.sql.catalog.dying.type", "filesystem");
    spark.conf().set("spark.sql.catalog.dying.warehouse", root.resolve("lake").toString());
    lake = new Lake(root.resolve("lake"), Mode.V3_MOR);
  }

  @Test
  void aJobThatDiesAtEachStepOfABatchWritesEveryRowOnce() throws Exception {
    run("CREATE TABLE killed (id BIGINT, v STRING)");
    UDF1<Long, Long> dying =
        id -> {
          if (id % 10 == 5) {
            DyingCatalog.dieAt("killed", DyingCatalog.Step.TASKS_RUNNING);
          }
          return id;
        };
    Dataset<Row> rows =
        source()
            .withColumn("id", functions.udf(dying, DataTypes.LongType).apply(functions.col("id")));

    for (DyingCatalog.Step step : DyingCatalog.Step.values()) {
      arrive(
          LongStream.range(0, 10)
              .mapToObj(i -> "{\"id\": %d}".formatted(step.ordinal() * 10 + i))
              .toArray(String[]::new));
      DyingCatalog.DEATHS.put("killed", step);
      assertThatThrownBy(() -> drain(rows.writeStream(), "dying.db.killed"))
          .isInstanceOf(StreamingQueryException.class);
      assertThat(DyingCatalog.DEATHS).doesNotContainKey("killed");
      // Whatever the stream's snapshots said of its progress goes with them.
      run("CALL system.rewrite_data_files('db.killed', options => map('rewrite-all', 'true'))");
      run("CALL system.expire_snapshots('db.killed', TIMESTAMP '2999-01-01')");
      drain(rows.writeStream(), "dying.db.killed");
      assertThat(rows("SELECT count(*), count(DISTINCT id) FROM killed"))
          .containsExactly("%1$d|%1$d".formatted(10 + step.ordinal() * 10));
    }
  }

  @Test
  void aBatchThatIcebergCommittedIsNotWrittenAgain() throws Exception {
    run("CREATE TABLE t (id BIGINT, v STRING)");
    arrive("{\"id\": 1}");
    drain(source().writeStream(), "iceberg.db.t");
    forgetLastBatch(0);

    arrive("{\"id\": 2}");
    drain(source().writeStream(), "serac.db.t");

    assertThat(lake.agreedRows("SELECT id FROM t")).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void columnsAreMatchedByNameCastAndChecked() throws Exception {
    run(
        "CREATE TABLE `a b` (note STRING DEFAULT 'none', v STRING, id DECIMAL(20), CONSTRAINT small CHECK (id < 10)) PARTITIONED BY (v)");
    arrive("{\"id\": 1, \"v\": \"x\"}");
    drain(source().writeStream(), "serac.db.`a b`");
    forgetLastBatch(0);
    arrive("{\"id\": 11}");

    assertThatThrownBy(() -> drain(source().writeStream(), "serac.db.`a b`"))
        .hasStackTraceContaining("CHECK_CONSTRAINT_VIOLATION");

    assertThat(rows("SELECT * FROM `a b`")).containsExactly("none|x|1");
    try (Stream<Path> stored = Files.walk(folder.resolve("lake/db/a b/data"))) {
      assertThat(stored.filter(Files::isRegularFile)).hasSize(1);
    }
  }

  @ParameterizedTest
  @CsvSource({"update, true", "complete, false"})
  void anAggregateIsKeptCurrent(String mode, boolean keyed) throws Exception {
    run(
        "CREATE TABLE t (v STRING, count BIGINT, PRIMARY KEY (v)) TBLPROPERTIES ('serac.upsert.enabled' = '%b')"
            .formatted(keyed));
    arrive("{\"v\": \"a\"}", "{\"v\": \"b\"}");
    arrive("{\"v\": \"a\"}");

    drain(source().groupBy("v").count().writeStream().outputMode(mode), "serac.db.t");

    assertThat(lake.agreedRows("SELECT * FROM t")).containsExactlyInAnyOrder("a|2", "b|1");
    assertThat(rows("SELECT count(*) FROM db.t.snapshots")).containsExactly("2");
  }

  private Dataset<Row> source() {
    return SparkSession.active()
        .readStream()
        .schema("id BIGINT, v STRING")
        .option("maxFilesPerTrigger", 1)
        .json(folder.resolve("in").toString());
  }

  private void arrive(String... lines) throws IOException {
    Files.write(folder.resolve("in/" + files++ + ".json"), List.of(lines));
  }

  private void forgetLastBatch(int batch) throws IOException {
    Files.delete(folder.resolve("checkpoint/commits/" + batch));
    Files.deleteIfExists(folder.resolve("checkpoint/commits/." + batch + ".crc"));
  }

  private void drain(DataStreamWriter<Row> writer, String table) throws Exception {
    writer
        .trigger(Trigger.AvailableNow())
        .option("checkpointLocation", folder.resolve("checkpoint").toString())
        .toTable(table)
        .awaitTermination();
  }

  private void run(String sql) {
    lake.run(Engine.SERAC, sql);
  }

  private List<String> rows(String sql) {
    return lake.query(Engine.SERAC, sql).rows();
  }
}
