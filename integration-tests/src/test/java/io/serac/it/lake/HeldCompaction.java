package io.serac.it.lake;

import io.serac.core.compaction.RowOrder;
import io.serac.core.compaction.SortTerm;
import io.serac.core.filter.Filter;
import io.serac.core.type.Field;
import io.serac.spark.compaction.DataCompaction;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.table.SeracTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.TableCatalog;

/** A compaction of db.t that lets something else happen just before each of its commits. */
public final class HeldCompaction {
  private HeldCompaction() {}

  public static DataCompaction.Result run(
      boolean sorts, Map<String, String> options, Runnable meanwhile) {
    Supplier<LoadedTable> loader =
        () -> {
          LoadedTable table = load();
          return table.committingWith(
              operation -> {
                meanwhile.run();
                return table.committer().commit(operation);
              });
        };
    LoadedTable table = loader.get();
    Field first = table.schema().columns().get(0);
    SortTerm descending =
        new SortTerm(
            first.id(),
            first.type(),
            new io.serac.core.transform.Transform.Identity(),
            false,
            false);
    RowOrder order = sorts ? new RowOrder(List.of(descending), List.of()) : RowOrder.NONE;
    Map<String, String> all = new HashMap<>(options);
    all.put("rewrite-all", "true");
    return new DataCompaction(table, loader, Filter.allRows(), order, all).run();
  }

  public static LoadedTable load() {
    var catalog =
        (TableCatalog)
            SparkSession.active().sessionState().catalogManager().catalog(Engine.SERAC.catalog());
    try {
      return ((SeracTable) catalog.loadTable(Identifier.of(new String[] {"db"}, "t"))).loaded();
    } catch (NoSuchTableException e) {
      throw new AssertionError(e);
    }
  }
}
