package io.serac.benchmarks.data;

import com.google.common.collect.Iterators;
import io.serac.benchmarks.run.Run;
import io.serac.benchmarks.run.Settings;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** TPC-H's tables as Parquet files, in the order of their keys. */
public final class TpchData {
  private TpchData() {}

  /** Returns the name of a temporary view of a table's files. */
  public static String view(Run run, String table) {
    String view = "generated_" + table;
    run.spark().read().parquet(folder(run.settings(), table)).createOrReplaceTempView(view);
    return view;
  }

  /** A condition that holds for the newest orders. */
  public static String newest(Settings settings, int percent) {
    return "l_orderkey > " + keyRange(settings) * (100 - percent) / 100;
  }

  /** Some order that exists: of every 32 keys, only the first 8 are used. */
  public static long orderKey(Settings settings, int seed) {
    return new SplittableRandom(seed).nextLong(keyRange(settings) / 32) * 32 + 1;
  }

  private static long keyRange(Settings settings) {
    return settings.scaled(6_000_000);
  }

  static Input inputOf(String table) {
    return table.equals("lineitem") ? Input.LINEITEM : Input.OTHER_TPCH_TABLES;
  }

  private static String folder(Settings settings, String table) {
    return inputOf(table).folder(settings).resolve(table).toString();
  }

  static void generate(SparkSession spark, Settings settings, String table) {
    double scale = settings.scale();
    int parts = Math.max(2, settings.scaled(table.equals("lineitem") ? 8 : 2));
    StructType schema = new StructType();
    for (TpchColumn<?> column : TpchTable.getTable(table).getColumns()) {
      schema = schema.add(column.getColumnName(), type(column));
    }
    spark
        .createDataFrame(
            JavaSparkContext.fromSparkContext(spark.sparkContext())
                .parallelize(IntStream.rangeClosed(1, parts).boxed().toList(), parts)
                .flatMap(part -> rows(TpchTable.getTable(table), scale, part, parts)),
            schema)
        .write()
        .parquet(folder(settings, table));
  }

  private static <E extends TpchEntity> Iterator<Row> rows(
      TpchTable<E> table, double scale, int part, int parts) {
    return Iterators.transform(
        table.createGenerator(scale, part, parts).iterator(),
        entity ->
            RowFactory.create(
                table.getColumns().stream().map(column -> value(column, entity)).toArray()));
  }

  /** Money is decimal, as TPC-H has it, so that a sum is the same in any order. */
  private static String type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> "BIGINT";
      case INTEGER -> "INT";
      case DATE -> "DATE";
      case DOUBLE -> "DECIMAL(12,2)";
      case VARCHAR -> "STRING";
    };
  }

  private static <E extends TpchEntity> Object value(TpchColumn<E> column, E entity) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> column.getIdentifier(entity);
      case INTEGER -> column.getInteger(entity);
      case DATE -> LocalDate.ofEpochDay(column.getDate(entity));
      case DOUBLE -> BigDecimal.valueOf(Math.round(100 * column.getDouble(entity)), 2);
      case VARCHAR -> column.getString(entity);
    };
  }
}
