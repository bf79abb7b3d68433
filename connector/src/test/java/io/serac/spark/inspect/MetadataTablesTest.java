package io.serac.spark.inspect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.serac.core.catalog.FileSystemCatalog;
import io.serac.core.codec.ManifestLists;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.Manifest;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.storage.LocalStorage;
import io.serac.spark.SeracCatalog;
import io.serac.spark.storage.SparkStorage;
import io.serac.spark.testing.SharedSpark;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.spark.SparkCatalog;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import scala.collection.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Iceberg writes tables, and each of their metadata tables must read the same through Serac. */
class MetadataTablesTest {
  private static final List<String> KINDS =
      List.of(
          "history",
          "snapshots",
          "refs",
          "metadata_log_entries",
          "manifests",
          "all_manifests",
          "entries",
          "all_entries",
          "files",
          "data_files",
          "delete_files",
          "all_files",
          "all_data_files",
          "all_delete_files",
          "partitions",
          "position_deletes");

  @TempDir static Path warehouse;
  private static SparkSession spark;

  @BeforeAll
  static void writeTables() {
    spark = SharedSpark.newSession();
    for (var catalog :
        Map.of("theirs", SparkCatalog.class, "ours", SeracCatalog.class).entrySet()) {
      String key = "spark.sql.catalog." + catalog.getKey();
      spark.conf().set(key, catalog.getValue().getName());
      spark.conf().set(key + ".type", "hadoop");
      spark.conf().set(key + ".warehouse", "file:" + warehouse);
    }
    spark.conf().set("spark.sql.catalog.theirs.cache-enabled", false);
    writeEvolvedTable();
    spark.sql(
        "CREATE TABLE theirs.db.plain TBLPROPERTIES ('format-version' = '1') AS SELECT 1 AS id");
    spark.sql("CREATE TABLE theirs.db.empty (id INT) PARTITIONED BY (id)");
    spark.sql(
        "CREATE TABLE theirs.db.vectors TBLPROPERTIES ('format-version' = '3', 'write.delete.mode' = 'merge-on-read')"
            + " AS SELECT id FROM range(5)");
    spark.sql("DELETE FROM theirs.db.vectors WHERE id IN (1, 3)");
  }

  private static void writeEvolvedTable() {
    spark.sql(
        """
        CREATE TABLE theirs.db.evolved (id INT, p STRING, at TIMESTAMP, s STRUCT<d: DOUBLE, m: DECIMAL(9, 2)>, l ARRAY<BINARY>)
        PARTITIONED BY (p) TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')""");
    String rows =
        "INSERT INTO theirs.db.evolved SELECT id, if(id < 4, 'a', NULL), timestamp_seconds(id),"
            + " struct(if(id = 2, double('NaN'), id), id / 4), array(x'00') FROM range(6)";
    spark.sql(rows);
    spark.sql("DELETE FROM theirs.db.evolved WHERE id IN (1, 2)");
    Table table = new HadoopTables(new Configuration()).load("file:" + warehouse + "/db/evolved");
    long early = table.currentSnapshot().snapshotId();
    table
        .updateSchema()
        .updateColumn("id", org.apache.iceberg.types.Types.LongType.get())
        .renameColumn("s", "z")
        .commit();
    table
        .updateSpec()
        .addField(Expressions.month("at"))
        .addField(Expressions.bucket("id", 2))
        .commit();
    spark.sql(rows);
    spark.sql("DELETE FROM theirs.db.evolved WHERE p IS NULL");
    table.refresh();
    table.updateSpec().removeField("p").commit();
    table
        .newRowDelta()
        .addDeletes(
            FileMetadata.deleteFileBuilder(table.spec())
                .ofEqualityDeletes(1)
                .withPath("/e.parquet")
                .withFileSizeInBytes(9)
                .withPartition(new PartitionData(table.spec().partitionType()))
                .withMetrics(
                    new org.apache.iceberg.Metrics(
                        2L, Map.of(), Map.of(1, 2L), Map.of(), Map.of(), Map.of(), Map.of()))
                .build())
        .commit();
    long kept = table.currentSnapshot().snapshotId();
    table.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    table
        .manageSnapshots()
        .rollbackTo(kept)
        .createTag("early", early)
        .setMaxRefAgeMs("early", Long.MAX_VALUE)
        .createBranch("b", kept)
        .setMinSnapshotsToKeep("b", 2)
        .setMaxSnapshotAgeMs("b", 9)
        .commit();
  }

  static Stream<String> queries() {
    return Streams.concat(
        KINDS.stream().map(kind -> "SELECT * FROM %s.db.evolved." + kind),
        Stream.of("files", "partitions", "position_deletes")
            .map(kind -> "SELECT * FROM %s.db.plain." + kind),
        Stream.of("entries", "partitions", "position_deletes")
            .map(kind -> "SELECT * FROM %s.db.vectors." + kind),
        Stream.of(
            "SELECT * FROM %s.db.empty.FILES",
            "SELECT * FROM %s.db.evolved.files VERSION AS OF 'early'",
            "SELECT count(*) FROM %s.db.evolved.all_entries",
            "SELECT partition.id_bucket_2, readable_metrics.`z.d`.nan_value_count FROM %s.db.evolved.files WHERE content = 0",
            "SELECT data_file.value_counts[1], data_file.partition.p FROM %s.db.evolved.entries",
            "SELECT pos, spec_id FROM %s.db.evolved.position_deletes"));
  }

  @ParameterizedTest
  @MethodSource("queries")
  void agreesWithIceberg(String query) {
    Dataset<Row> theirs = spark.sql(query.formatted("theirs"));
    Dataset<Row> ours = spark.sql(query.formatted("ours"));

    assertThat(ours.schema().treeString()).isEqualTo(theirs.schema().treeString());
    assertThat(ours.collectAsList().stream().map(MetadataTablesTest::plain))
        .containsExactlyInAnyOrderElementsOf(
            theirs.collectAsList().stream().map(MetadataTablesTest::plain).toList());
  }

  @Test
  void theComparedTablesAreNotEmpty() {
    assertThat(KINDS).allMatch(kind -> !spark.table("ours.db.evolved." + kind).isEmpty());
  }

  @Test
  void selectsOneFieldOfThePartitionSummaries() {
    Row row =
        spark
            .sql(
                "SELECT partition_summaries.upper_bound FROM ours.db.evolved.manifests VERSION AS OF 'early'")
            .first();

    assertThat(row.getList(0)).containsExactly("a");
  }

  @Test
  void aTableOfAllSnapshotsCannotBeReadAsOfOne() {
    assertThatThrownBy(
            () -> spark.sql("SELECT * FROM ours.db.evolved.all_files VERSION AS OF 'early'"))
        .hasFieldOrPropertyWithValue("code", ErrorCode.UNSUPPORTED_FEATURE);
  }

  @Test
  void decodesOnlyTheStatisticsThatAreSelected() {
    TableMetadata table =
        FileSystemCatalog.atLocation(new LocalStorage(), warehouse + "/db/evolved")
            .current()
            .orElseThrow();
    EntriesView view = new EntriesView(SparkStorage.of(spark, Map.of()), Layout.of(table), true);
    Manifest manifest =
        ManifestLists.read(view.storage(), table.head("early").orElseThrow()).get(0);
    Function<String, Set<Integer>> decoded =
        columns ->
            view.read(manifest, ViewColumn.select(view.columns(), StructType.fromDDL(columns)))
                .findFirst()
                .orElseThrow()
                .file()
                .stats()
                .keySet();

    assertThat(decoded.apply("file_path STRING")).isEmpty();
    assertThat(decoded.apply("readable_metrics STRUCT<p: STRUCT<lower_bound: STRING>>"))
        .containsExactly(2);
    assertThat(decoded.apply("column_sizes MAP<INT, BIGINT>")).hasSize(6);
  }

  /** A value that compares by content, and by no order of map entries. */
  private static Object plain(Object value) {
    if (value instanceof Row row) {
      return plain(row.toSeq());
    } else if (value instanceof scala.collection.Map<?, ?> map) {
      return new HashMap<>(
          Maps.transformValues(CollectionConverters.asJava(map), MetadataTablesTest::plain));
    } else if (value instanceof Seq<?> list) {
      return CollectionConverters.asJava(list).stream().map(MetadataTablesTest::plain).toList();
    }
    return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value;
  }
}
