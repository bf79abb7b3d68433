package io.serac.spark.compaction;

import io.serac.core.commit.DeleteCompaction;
import io.serac.core.compaction.DeleteChooser;
import io.serac.core.filter.Filter;
import io.serac.core.filter.Match;
import io.serac.core.scan.FileMatcher;
import io.serac.core.scan.PlannedFile;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.write.TableDeleteFiles;
import io.serac.spark.write.WriteOptions;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Sets up compactions of delete files on a loaded table. */
public final class DeleteCompactions {
  private DeleteCompactions() {}

  /**
   * Rewrites the position deletes that the options choose, in the partitions that {@code where} may
   * match.
   */
  public static DeleteCompaction of(LoadedTable table, Filter where, Map<String, String> options) {
    FileMatcher matcher = new FileMatcher(table.metadata(), table.schema(), where);
    return of(
        table,
        new DeleteChooser(
            options,
            partition -> matcher.match(partition) != Match.NONE,
            table.metadata().formatVersion() >= 3));
  }

  static DeleteCompaction of(LoadedTable table, UnaryOperator<List<PlannedFile>> chooser) {
    CaseInsensitiveStringMap none = CaseInsensitiveStringMap.empty();
    return new DeleteCompaction(
        table.metadata(),
        table.writableBranch(),
        chooser,
        new TableDeleteFiles(table, none),
        WriteOptions.summary(none));
  }
}
