package io.serac.spark.parquet.read.filter;

import static java.util.Objects.requireNonNull;

import io.serac.core.filter.Condition;
import io.serac.core.filter.Filter;
import io.serac.spark.parquet.read.column.LeafReader;
import io.serac.spark.parquet.read.file.Chunk;
import io.serac.spark.vector.Capacity;
import io.serac.spark.vector.Selection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Narrows selections to the rows that pass. Each column is read only for the rows that those before
 * it left, and is tested against all that the filter implies about it alone. What ties several
 * columns together is tested last, row by row.
 */
public final class RowFilter {
  private final Filter filter;
  private final List<Step> steps = new ArrayList<>();
  private final @Nullable IntPredicate acrossColumns;
  private int[] indexes = {};

  private record Step(FilterColumn column, @Nullable ColumnTest test, int rank) {}

  RowFilter(Filter filter, Map<Integer, FilterColumn> columns) {
    this.filter = filter;
    for (int id : new TreeSet<>(filter.fieldIds())) {
      FilterColumn column = requireNonNull(columns.get(id));
      Filter implied = filter.rewrite(each -> each.fieldId() == id ? each : Filter.allRows());
      ColumnTest test = implied.equals(Filter.allRows()) ? null : new ColumnTest(column, implied);
      steps.add(new Step(column, test, rank(implied)));
    }
    steps.sort(Comparator.comparingInt(Step::rank));
    List<Filter> tied =
        RowTests.conjuncts(filter).stream().filter(part -> part.fieldIds().size() > 1).toList();
    acrossColumns = tied.isEmpty() ? null : new RowTests(columns).and(tied);
  }

  /** A guess at how many rows pass: equalities leave the fewest, null tests the most. */
  private static int rank(Filter implied) {
    if (RowTests.equalities(implied).findAny().isPresent()) {
      return 0;
    }
    return implied.predicates().allMatch(p -> p.condition() instanceof Condition.IsNull) ? 2 : 1;
  }

  Filter filter() {
    return filter;
  }

  /** The leaves that {@link #apply} reads. It leaves them holding the rows that pass. */
  public List<LeafReader> leaves() {
    return steps.stream().map(step -> step.column().reader()).toList();
  }

  /** Call once the leaves are open. Returns false if a dictionary shows that no row passes. */
  public boolean startGroup(Function<LeafReader, Chunk> chunks) {
    for (Step step : steps) {
      ColumnTest test = step.test();
      if (test != null) {
        test.startChunk();
        if (test.rulesOut(chunks.apply(step.column().reader()))) {
          return false;
        }
      }
    }
    return true;
  }

  public void apply(Selection selection) {
    indexes = Capacity.atLeast(indexes, selection.size());
    for (int i = 0; i < steps.size() && selection.size() > 0; i++) {
      steps.get(i).column().read(selection);
      ColumnTest test = steps.get(i).test();
      if (test != null) {
        retain(selection, test.select(selection.size(), indexes), i + 1);
      }
    }
    if (acrossColumns != null && selection.size() > 0) {
      steps.forEach(step -> step.column().resolve());
      int kept = 0;
      for (int i = 0; i < selection.size(); i++) {
        indexes[kept] = i;
        kept += acrossColumns.test(i) ? 1 : 0;
      }
      retain(selection, kept, steps.size());
    }
  }

  private void retain(Selection selection, int kept, int stepsDone) {
    if (kept < selection.size()) {
      selection.retain(indexes, kept);
      for (int i = 0; i < stepsDone; i++) {
        steps.get(i).column().retain(indexes, kept);
      }
    }
  }
}
