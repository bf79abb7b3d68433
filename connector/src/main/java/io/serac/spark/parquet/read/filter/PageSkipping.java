package io.serac.spark.parquet.read.filter;

import static java.util.Objects.requireNonNull;

import io.serac.core.filter.Filter;
import io.serac.core.filter.Match;
import io.serac.core.filter.ValueRange;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the rows whose pages, by the column index, cannot pass a filter. */
final class PageSkipping {
  private PageSkipping() {}

  /** Columns break into pages at different rows, so each stretch between two breaks is judged. */
  static void exclude(
      Filter filter, Map<Integer, ChunkStatistics> columns, int rows, BitSet excluded) {
    Map<Integer, Cursor> cursors = new HashMap<>();
    filter.fieldIds().forEach(id -> cursors.put(id, new Cursor(requireNonNull(columns.get(id)))));
    for (int start = 0; start < rows; ) {
      int end = rows;
      for (Cursor cursor : cursors.values()) {
        end = Math.min(end, cursor.moveTo(start));
      }
      Match match =
          filter.match(
              each -> each.condition().match(requireNonNull(cursors.get(each.fieldId())).range()));
      if (match == Match.NONE) {
        excluded.set(start, end);
      }
      start = end;
    }
  }

  private static final class Cursor {
    private final ChunkStatistics column;
    private final List<ValueRange> pages;
    private int page;

    Cursor(ChunkStatistics column) {
      this.column = column;
      this.pages = column.readPages();
    }

    /** Moves to the page of a row, and returns where that page ends. */
    int moveTo(int row) {
      if (pages.isEmpty()) {
        return column.chunk().rows();
      }
      while (column.chunk().firstRowOf(page + 1) <= row) {
        page++;
      }
      return column.chunk().firstRowOf(page + 1);
    }

    ValueRange range() {
      return pages.isEmpty() ? column.whole() : pages.get(page);
    }
  }
}
