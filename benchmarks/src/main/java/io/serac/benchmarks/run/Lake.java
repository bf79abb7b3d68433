package io.serac.benchmarks.run;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A namespace of tables in one folder. It hides where the engines' SQL differs. */
public record Lake(SparkSession spark, Engine engine, String name, String location) {
  /** Creates the namespace if it is missing, and makes it the current one. */
  public static Lake use(SparkSession spark, Engine engine, String name, String location) {
    if (engine.writesIceberg()) {
      String catalog = "spark.sql.catalog." + name;
      spark.conf().set(catalog, engine.catalogClass());
      spark.conf().set(catalog + ".type", "hadoop");
      spark.conf().set(catalog + ".warehouse", location);
      spark.sql("CREATE NAMESPACE IF NOT EXISTS " + name + ".db");
      spark.sql("USE " + name + ".db");
    } else {
      spark.sql(
          "CREATE NAMESPACE IF NOT EXISTS " + name + " LOCATION " + literal(location + "/db"));
      spark.sql("USE " + name);
    }
    return new Lake(spark, engine, name, location);
  }

  public static String literal(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }

  /** A query that reads every value, and whose answer is the same in any order of rows. */
  public static String hashOf(String table) {
    return "SELECT count(*), bit_xor(xxhash64(*)) FROM " + table;
  }

  /** Runs a statement to its end. The rows are sorted, since ties may come in any order. */
  public List<String> sql(String statement) {
    return spark.sql(statement).collectAsList().stream().map(Row::toString).sorted().toList();
  }

  public long number(String query) {
    return spark.sql(query).collectAsList().get(0).getLong(0);
  }

  /** Does nothing if the table exists. {@code rest} is what follows the provider. */
  public void create(String table, String rest) {
    sql(
        "CREATE TABLE IF NOT EXISTS %s USING %s %s"
            .formatted(table, engine.writesIceberg() ? "iceberg" : "delta", rest));
  }

  public List<String> call(String procedure) {
    return sql("CALL " + name + ".system." + procedure);
  }

  public void compact(String table) {
    if (engine.writesIceberg()) {
      call("rewrite_data_files('db." + table + "')");
    } else {
      sql("OPTIMIZE " + table);
    }
  }

  /** Takes a table back to the files that it was created with. */
  public void restore(String table) {
    if (engine.writesIceberg()) {
      long first =
          number(
              "SELECT snapshot_id FROM %s.db.%s.snapshots WHERE parent_id IS NULL"
                  .formatted(name, table));
      call("rollback_to_snapshot('db.%s', %s)".formatted(table, first));
    } else {
      sql("RESTORE TABLE " + table + " TO VERSION AS OF 0");
    }
  }

  /** The size of a table's folder, or of one inside it, which may not exist yet. */
  public double megabytes(String folder) throws IOException {
    Path path = new Path(location + "/db/" + folder);
    FileSystem files = path.getFileSystem(spark.sparkContext().hadoopConfiguration());
    return files.exists(path) ? files.getContentSummary(path).getLength() / 1e6 : 0;
  }
}
