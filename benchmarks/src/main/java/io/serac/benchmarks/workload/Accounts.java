package io.serac.benchmarks.workload;

import com.google.common.base.Verify;
import io.serac.benchmarks.run.Lake;
import io.serac.benchmarks.run.Meter;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** A table of narrow rows with random UUIDs as keys, and a repeatable series of changes to it. */
final class Accounts {
  private static final String COLUMNS = "id STRING NOT NULL, balance BIGINT, batch INT";
  private static final String KEYED = "'serac.upsert.enabled' = 'true'";

  private final Lake lake;
  private final String table;
  private final boolean isKeyed;
  private long rows;
  private int batches;

  private Accounts(Lake lake, String table, boolean isKeyed, long rows) {
    this.lake = lake;
    this.table = table;
    this.isKeyed = isKeyed;
    this.rows = rows;
    lake.spark()
        .udf()
        .register("key_of", (UDF1<Long, String>) Accounts::keyOf, DataTypes.StringType);
  }

  /** A table that only Serac has, in which INSERT upserts. */
  static Accounts keyed(Lake lake, String table, long rows) {
    Accounts accounts = new Accounts(lake, table, true, rows);
    lake.sql(
        "CREATE TABLE %s (%s, PRIMARY KEY (id)) TBLPROPERTIES (%s)"
            .formatted(table, COLUMNS, KEYED));
    lake.sql("INSERT INTO " + table + " " + accounts.firstRows());
    return accounts;
  }

  /** A table in which MERGE upserts, with deletion vectors. */
  static Accounts plain(Lake lake, String table, long rows) {
    Accounts accounts = new Accounts(lake, table, false, rows);
    lake.create(
        table,
        "TBLPROPERTIES (" + lake.engine().deletionVectors() + ") AS " + accounts.firstRows());
    return accounts;
  }

  private String firstRows() {
    return "SELECT key_of(id) id, pmod(xxhash64(id), 10000) balance, 0 batch FROM range("
        + rows
        + ")";
  }

  /** No two numbers have the same key, because a seed's first draw is a bijection. */
  private static String keyOf(long number) {
    SplittableRandom random = new SplittableRandom(number);
    return new UUID(random.nextLong(), random.nextLong()).toString();
  }

  /** Times the next batch, of which half updates rows all over the table and half is new. */
  double upsert(int size) {
    batches++;
    SplittableRandom random = new SplittableRandom(batches);
    int half = size / 2;
    List<Row> changes =
        LongStream.concat(
                random.split().longs(0, rows).distinct().limit(half),
                LongStream.range(rows, rows + half))
            .mapToObj(number -> RowFactory.create(keyOf(number), random.nextLong(10_000), batches))
            .toList();
    rows += half;
    lake.spark()
        .createDataFrame(changes, StructType.fromDDL(COLUMNS))
        .createOrReplaceTempView("changes");
    String statement =
        isKeyed
            ? "INSERT INTO " + table + " SELECT * FROM changes"
            : "MERGE INTO "
                + table
                + " t USING changes s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";
    return Meter.seconds(() -> lake.sql(statement));
  }

  int batches() {
    return batches;
  }

  /** Tells tables apart without hashing the rows that no batch has touched. */
  List<String> answer() {
    return Stream.of(
            "SELECT count(*), sum(balance) FROM " + table, Lake.hashOf(table) + " WHERE batch > 0")
        .flatMap(query -> lake.sql(query).stream())
        .toList();
  }

  /** Fails if an update has left its old row, or an insert was lost. */
  void checkRowCount() {
    long found = lake.number("SELECT count(*) FROM " + table);
    Verify.verify(found == rows, "%s has %s rows in place of %s", table, found, rows);
  }
}
