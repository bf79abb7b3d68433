package io.serac.it.lake;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.concat_ws;
import static org.apache.spark.sql.functions.hex;
import static org.apache.spark.sql.functions.lit;

import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.jdk.javaapi.CollectionConverters;

/**
 * What a query returned.
 *
 * @param rows in the order of their text, with a bar between values and bytes in hexadecimal
 * @param filesScanned the data files that Serac's scans opened
 */
public record Result(StructType schema, List<String> rows, long filesScanned) {
  static Result of(Dataset<Row> query) {
    StructField[] fields = query.schema().fields();
    String[] names = new String[fields.length];
    Column[] values = new Column[fields.length];
    for (int i = 0; i < fields.length; i++) {
      names[i] = "c" + i;
      boolean isBinary = fields[i].dataType().equals(DataTypes.BinaryType);
      values[i] =
          coalesce(isBinary ? hex(col(names[i])) : col(names[i]).cast("string"), lit("NULL"));
    }
    Dataset<Row> text = query.toDF(names).select(concat_ws("|", values));
    List<String> rows =
        text.collectAsList().stream().map(row -> row.getString(0)).sorted().toList();
    return new Result(query.schema(), rows, filesScanned(text.queryExecution().executedPlan()));
  }

  private static long filesScanned(SparkPlan plan) {
    if (plan instanceof AdaptiveSparkPlanExec adaptive) {
      return filesScanned(adaptive.executedPlan());
    } else if (plan instanceof QueryStageExec stage) {
      return filesScanned(stage.plan());
    } else if (plan.metrics().contains("filesScanned")) {
      return plan.metrics().apply("filesScanned").value();
    }
    return CollectionConverters.asJava(plan.children()).stream()
        .mapToLong(Result::filesScanned)
        .sum();
  }
}
