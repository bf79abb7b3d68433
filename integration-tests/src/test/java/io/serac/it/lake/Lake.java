package io.serac.it.lake;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** One warehouse that both engines open in the active session. Its tables are in namespace db. */
public final class Lake {
  private final SparkSession spark = SparkSession.active();
  private final Path folder;
  private final HadoopTables tables = new HadoopTables(spark.sparkContext().hadoopConfiguration());

  /** New tables get the given mode. */
  public Lake(Path folder, Mode mode) {
    this.folder = folder;
    Map<String, String> options =
        new HashMap<>(Map.of("warehouse", folder.toString(), "default-namespace", "db"));
    mode.tableProperties().forEach((key, value) -> options.put("table-default." + key, value));
    Stream.of(Engine.values()).forEach(engine -> engine.register(spark, options));
    run(Engine.SERAC, "CREATE NAMESPACE db");
  }

  /** Runs a statement whose names, unless they say otherwise, are those of the engine's catalog. */
  public Dataset<Row> run(Engine engine, String sql) {
    spark.catalog().setCurrentCatalog(engine.catalog());
    return spark.sql(sql);
  }

  public Result query(Engine engine, String sql) {
    return Result.of(run(engine, sql));
  }

  /** The table in Iceberg's Java API. */
  public Table load(String name) {
    return tables.load(folder.resolve("db").resolve(name).toString());
  }

  /** Both engines find the same tables and refs, and in each the same columns, rows and lineage. */
  public void assertEnginesAgree() {
    List<String> names = tableNames(Engine.SERAC);
    if (!SharedSpark.WITHOUT_ICEBERG) {
      assertThat(tableNames(Engine.ICEBERG)).isEqualTo(names);
    }
    for (String name : names) {
      Table table = load(name);
      assertWhole(name);
      List<String> refs = new ArrayList<>();
      table.refs().forEach((ref, head) -> refs.add(ref + "|" + head.snapshotId()));
      assertThat(query(Engine.SERAC, "SELECT name, snapshot_id FROM db." + name + ".refs").rows())
          .containsExactlyInAnyOrderElementsOf(refs);
      String lineage =
          TableUtil.supportsRowLineage(table) ? ", _row_id, _last_updated_sequence_number" : "";
      agreedRows("SELECT *" + lineage + " FROM " + name);
      table.refs().keySet().stream()
          .filter(ref -> !ref.equals("main"))
          .forEach(
              ref ->
                  agreedRows(
                      "SELECT *%s FROM %s VERSION AS OF '%s'".formatted(lineage, name, ref)));
    }
  }

  /** In a long run, or with {@code -Dserac.verify=true}: a healthy table raises no false alarm. */
  public void assertWhole(String table) {
    if (SharedSpark.LONG_RUN || Boolean.getBoolean("serac.verify")) {
      assertThat(query(Engine.SERAC, "CALL system.verify('" + table + "', true)").rows()).isEmpty();
    }
  }

  /** The rows of a query that must give the same result through both engines. */
  public List<String> agreedRows(String sql) {
    Result ours = query(Engine.SERAC, sql);
    if (SharedSpark.WITHOUT_ICEBERG) {
      return ours.rows();
    }
    Result theirs = query(Engine.ICEBERG, sql);
    assertThat(ours.schema().sql())
        .as("Serac's columns against Iceberg's: %s", sql)
        .isEqualTo(theirs.schema().sql());
    assertThat(ours.rows())
        .as("Serac's rows against Iceberg's: %s", sql)
        .containsExactlyElementsOf(theirs.rows());
    return ours.rows();
  }

  private List<String> tableNames(Engine engine) {
    return run(engine, "SHOW TABLES").collectAsList().stream()
        .filter(row -> !row.<Boolean>getAs("isTemporary"))
        .map(row -> row.<String>getAs("tableName"))
        .sorted()
        .toList();
  }
}
