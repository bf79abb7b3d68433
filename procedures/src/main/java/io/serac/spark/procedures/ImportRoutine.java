package io.serac.spark.procedures;

import io.serac.spark.call.Call;
import io.serac.spark.call.Routine;
import io.serac.spark.migration.Report;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** A procedure that imports one source. It returns Iceberg's counts, or in a dry run the report. */
interface ImportRoutine extends Routine {
  Report importSource(Call call);

  /** A row of {@link #results}. */
  default Row counts(Report report) {
    return RowFactory.create(report.files());
  }

  @Override
  default StructType resultsOf(Call call) {
    return call.isSet(ImportArguments.DRY_RUN)
        ? StructType.fromDDL(ImportArguments.REPORT)
        : results();
  }

  @Override
  default List<Row> run(Call call) {
    Report report = importSource(call);
    return List.of(
        call.isSet(ImportArguments.DRY_RUN)
            ? RowFactory.create(ImportArguments.values(report))
            : counts(report));
  }
}
