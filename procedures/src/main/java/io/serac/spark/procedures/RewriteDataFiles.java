package io.serac.spark.procedures;

import com.google.auto.service.AutoService;
import com.google.common.collect.ImmutableMap;
import io.serac.core.compaction.CompactionOptions;
import io.serac.core.compaction.RowOrder;
import io.serac.core.error.ErrorCode;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.Pin;
import io.serac.core.option.Option;
import io.serac.core.option.Parser;
import io.serac.spark.call.Argument;
import io.serac.spark.call.Call;
import io.serac.spark.call.Routine;
import io.serac.spark.compaction.DataCompaction;
import io.serac.spark.convert.Conditions;
import io.serac.spark.source.LoadedTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** {@code rewrite_data_files}. */
@AutoService(Routine.class)
public final class RewriteDataFiles implements Routine {
  static final Argument<Map<String, String>> OPTIONS =
      Argument.textMap("options", "Compaction options, by name.");
  static final Argument<String> WHERE =
      Argument.text("where", "A condition; only files that may hold such rows are looked at.");
  private static final Argument<String> STRATEGY =
      Argument.text(
          "strategy", "`binpack`, or `sort`, which is the default if there is a `sort_order`.");
  private static final Argument<String> SORT_ORDER =
      Argument.text(
          "sort_order",
          "Terms as in WRITE ORDERED BY, or `zorder(a, b)`; by default the table's order.");
  private static final Argument<String> BRANCH =
      Argument.text("branch", "The branch to compact; by default main.");
  private static final Option<Boolean> SORTS =
      new Option<>(
          "strategy",
          null,
          Parser.oneOf(ImmutableMap.of("binpack", false, "sort", true)),
          STRATEGY.doc());

  @Override
  public String name() {
    return "rewrite_data_files";
  }

  @Override
  public String description() {
    return "Joins small data files, splits large ones, folds deletes in, and can sort the rows.";
  }

  @Override
  public List<Argument<?>> arguments() {
    return List.of(Argument.TABLE, STRATEGY, SORT_ORDER, OPTIONS, WHERE, BRANCH, Argument.DRY_RUN);
  }

  @Override
  public StructType results() {
    return StructType.fromDDL(
        "rewritten_data_files_count INT, added_data_files_count INT, rewritten_bytes_count BIGINT,"
            + " failed_data_files_count INT, removed_delete_files_count INT");
  }

  @Override
  public List<Row> run(Call call) {
    LoadedTable table = load(call);
    DataCompaction compaction =
        new DataCompaction(
            table, () -> load(call), where(call, table), order(call, table), options(call));
    DataCompaction.Result result =
        call.isSet(Argument.DRY_RUN) ? compaction.preview() : compaction.run();
    return List.of(
        RowFactory.create(
            result.rewrittenFiles(),
            result.addedFiles(),
            result.rewrittenBytes(),
            result.failedFiles(),
            result.removedDeleteFiles()));
  }

  private static LoadedTable load(Call call) {
    LoadedTable table = call.table();
    LoadedTable chosen =
        call.find(BRANCH)
            .map(branch -> table.pinnedAt(Pin.ofRef(table.metadata(), branch)))
            .orElse(table);
    chosen.writableBranch(); // refuses a tag before any work is done
    return chosen;
  }

  static Map<String, String> options(Call call) {
    return CompactionOptions.checked(call.find(OPTIONS).orElse(Map.of()));
  }

  static Filter where(Call call, LoadedTable table) {
    return call.find(WHERE)
        .map(text -> Conditions.bind(table.schema(), text))
        .orElse(Filter.allRows());
  }

  private static RowOrder order(Call call, LoadedTable table) {
    Optional<String> text = call.find(SORT_ORDER);
    if (!call.find(STRATEGY).map(SORTS::parse).orElse(text.isPresent())) {
      if (text.isPresent()) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "The strategy binpack does not sort. Use the strategy sort, or leave sort_order out.");
      }
      return RowOrder.NONE;
    }
    if (text.isPresent()) {
      return SortOrderText.parse(table.schema(), text.get());
    } else if (!table.metadata().sortOrder().isSorted()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Table %s is unsorted. Give a sort_order, or use ALTER TABLE ... WRITE ORDERED BY.",
          table.name());
    }
    return RowOrder.of(table.metadata());
  }
}
