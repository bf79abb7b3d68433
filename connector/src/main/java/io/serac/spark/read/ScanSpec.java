package io.serac.spark.read;

import io.serac.core.filter.Filter;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.ScanPlan;
import io.serac.core.type.Type;
import io.serac.spark.source.LoadedTable;
import java.util.List;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Everything that was pushed into a scan.
 *
 * @param limit the scan need give no more rows than this; negative for no limit
 */
record ScanSpec(
    ReadTarget target,
    CaseInsensitiveStringMap options,
    Type.Struct projection,
    Filter filter,
    int limit) {

  LoadedTable table() {
    return target.table();
  }

  /** Equal for scans that give the same rows, which lets Spark reuse one's result for another. */
  Object identity() {
    return List.of(target.identity(), projection, filter, limit);
  }

  /** Leaves out the files that come after enough rows for the limit. */
  ScanPlan limited(ScanPlan plan) {
    long rows = 0;
    for (int files = 0; limit >= 0 && files < plan.files().size(); files++) {
      if (rows >= limit) {
        return plan.narrowedTo(plan.files().subList(0, files));
      }
      PlannedFile file = plan.files().get(files);
      rows += file.allRowsMatch() ? file.liveRows().orElse(0) : 0;
    }
    return plan;
  }
}
