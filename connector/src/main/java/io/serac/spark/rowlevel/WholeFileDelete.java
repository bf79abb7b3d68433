package io.serac.spark.rowlevel;

import io.serac.core.commit.Command;
import io.serac.core.commit.ReadSet;
import io.serac.core.commit.Removal;
import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Filter;
import io.serac.core.scan.PlannedFile;
import io.serac.spark.convert.SparkFilters;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.write.PendingCommit;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** A DELETE or TRUNCATE that covers whole files, and so changes only metadata. */
public record WholeFileDelete(LoadedTable table, SparkFilters.Bound condition) {

  public static WholeFileDelete of(LoadedTable table, Predicate[] predicates) {
    return new WholeFileDelete(table, SparkFilters.bind(table.schema(), predicates));
  }

  public boolean isPossible() {
    Filter filter = condition.filter();
    return condition.exact()
        && (filter.equals(Filter.allRows())
            || table.files(filter).stream().allMatch(PlannedFile::allRowsMatch));
  }

  /** The files are chosen anew at commit, so a file that arrived meanwhile goes too if it can. */
  public void commit() {
    if (!condition.exact()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "This condition cannot delete whole files of %s.", table.name());
    }
    new PendingCommit(table, CaseInsensitiveStringMap.empty())
        .commit(
            Command.BLIND_OVERWRITE,
            RowLevelProperties.DELETE.isolationOf(table),
            ReadSet.of(table.snapshotId(), condition.filter()),
            List.of(),
            new Removal.Matching(condition.filter()),
            Map.of());
  }
}
