package io.serac.spark.parquet.read.column;

import static com.google.common.base.Verify.verify;

import io.serac.spark.parquet.read.file.Chunk;
import io.serac.spark.parquet.read.file.FileField;
import io.serac.spark.parquet.read.file.Page;
import io.serac.spark.parquet.read.file.Pages;
import io.serac.spark.vector.Capacity;
import io.serac.spark.vector.Selection;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads the selected rows of one leaf. Each selection must lie after the one before it. */
public final class LeafReader {
  /** Levels are decoded this many at a time, since a tiny page can hold very many. */
  private static final int BLOCK = 4096;

  private final FileField leaf;
  private final boolean repeated;
  private final Pages pages;
  private final LeafValues values;
  private final Levels levels;
  private final Levels block;
  private int[] pickedEntries = {};
  private int[] pickedValues = {};

  private int rowCount;
  private @Nullable Page page;
  private int undecodedInPage;
  private int cursor;

  /** The row that the next entry with repetition level 0 starts. */
  private int nextRow;

  /** Whether the last row started is selected, and may go on in the next block. */
  private boolean rowOpen;

  public LeafReader(FileField leaf, Conversion conversion, Pages pages) {
    this.leaf = leaf;
    this.repeated = leaf.depth().repetition() > 0;
    this.pages = pages;
    this.values = new LeafValues(leaf, conversion, pages);
    this.levels = new Levels(leaf.depth());
    this.block = new Levels(leaf.depth());
  }

  public FileField leaf() {
    return leaf;
  }

  /** The levels of the rows last read. */
  public Levels levels() {
    return levels;
  }

  /** Their values, with a slot for each null. */
  public LeafValues values() {
    return values;
  }

  public long bytesRead() {
    return pages.bytesRead();
  }

  /** Moves to a row group, as {@link Pages#open} does. */
  public void open(Chunk chunk, boolean selective, int maxReadAhead) {
    pages.open(chunk, selective, maxReadAhead);
    values.startChunk();
    rowCount = chunk.rows();
    page = null;
    nextRow = 0;
  }

  public void read(Selection selection) {
    levels.clear();
    values.startBatch();
    int[] rows = selection.rows();
    int taken = 0;
    while (taken < selection.size() || rowOpen) {
      Page current = pageFor(rowOpen ? nextRow - 1 : rows[taken]);
      if (current == null) {
        verify(taken == selection.size(), "column %s has too few rows", leaf.path());
        rowOpen = false;
      } else if (!repeated && current.definition() == null) {
        taken = takeDefined(current, selection, taken);
      } else {
        fillBlock(current);
        taken =
            selection.isContiguous()
                ? takeRange(rows[0], rows[0] + selection.size())
                : takeScattered(selection, taken);
        finishBlock(current);
      }
    }
    if (!levels.allDefined()) {
      values.spread(levels);
    }
  }

  private @Nullable Page pageFor(int row) {
    if (page != null && row < page.endRow() && !isPageUsedUp()) {
      return page;
    }
    if (!pages.isIndexed()) {
      values.dictionary();
    }
    Page next = pages.next(row);
    if (next != null) {
      nextRow = next.firstRow() == Page.UNKNOWN_ROW ? nextRow : next.firstRow();
      undecodedInPage = next.count();
      block.clear();
      cursor = 0;
      values.startPage(next);
    }
    page = next;
    return next;
  }

  private boolean isPageUsedUp() {
    return undecodedInPage == 0 && cursor == block.size();
  }

  /** The usual page, where each row is one value and levels play no part. */
  private int takeDefined(Page current, Selection selection, int from) {
    int[] rows = selection.rows();
    int found = Arrays.binarySearch(rows, from, selection.size(), current.endRow());
    int to = found < 0 ? ~found : found;
    values.pick(rows, from, to, nextRow);
    levels.addDefined(to - from);
    nextRow = rows[to - 1] + 1;
    return to;
  }

  private void fillBlock(Page current) {
    if (cursor == block.size()) {
      boolean startsRow = nextRow == 0 || nextRow == current.firstRow();
      block.decode(current, Math.min(BLOCK, undecodedInPage));
      verify(!startsRow || block.repetitionAt(0) == 0, "a page starts in the middle of a row");
      undecodedInPage -= block.size();
      cursor = 0;
    }
  }

  private void finishBlock(Page current) {
    boolean bounded = current.endRow() != Page.UNKNOWN_ROW;
    int endRow = bounded ? current.endRow() : rowCount;
    if (bounded && isPageUsedUp()) {
      verify(nextRow == endRow, "a page of column %s has the wrong number of rows", leaf.path());
      rowOpen = false;
    }
    verify(
        nextRow + (cursor < block.size() ? 1 : 0) <= endRow,
        "column %s has too many rows",
        leaf.path());
  }

  /** Takes the block's part of a range of rows, and returns how many of them have been started. */
  private int takeRange(int firstRow, int endRow) {
    if (!rowOpen && nextRow <= firstRow) {
      int start = cursor;
      advanceTo(firstRow);
      values.skip(block.countDefined(start, cursor));
    }
    int start = cursor;
    advanceTo(endRow);
    levels.addRange(block, start, cursor);
    values.read(block.countDefined(start, cursor));
    rowOpen = repeated && cursor == block.size() && nextRow > firstRow;
    return Math.max(0, nextRow - firstRow);
  }

  /** Moves the cursor to the first entry of a row, or to the end of the block. */
  private void advanceTo(int target) {
    int end = block.size();
    if (!repeated) {
      int steps = Math.min(target - nextRow, end - cursor);
      cursor += steps;
      nextRow += steps;
      return;
    }
    int entry = cursor;
    int row = nextRow;
    for (; entry < end; entry++) {
      int after = row + ((block.repetitionAt(entry) - 1) >>> 31);
      if (after > target) {
        break;
      }
      row = after;
    }
    cursor = entry;
    nextRow = row;
  }

  /** Takes the block's selected rows, and returns how many of the selection have been started. */
  private int takeScattered(Selection selection, int from) {
    pickedEntries = Capacity.atLeast(pickedEntries, block.size());
    pickedValues = Capacity.atLeast(pickedValues, block.size());
    int[] rows = selection.rows();
    int taken = from;
    int entryCount = 0;
    int valueCount = 0;
    int valuesPassed = 0;
    for (; cursor < block.size(); cursor++) {
      if (block.repetitionAt(cursor) == 0) {
        if (taken == selection.size()) {
          break;
        }
        rowOpen = nextRow++ == rows[taken];
        taken += rowOpen ? 1 : 0;
      }
      int defined = block.definitionAt(cursor) == leaf.depth().defined() ? 1 : 0;
      pickedEntries[entryCount] = cursor;
      pickedValues[valueCount] = valuesPassed;
      entryCount += rowOpen ? 1 : 0;
      valueCount += rowOpen ? defined : 0;
      valuesPassed += defined;
    }
    rowOpen &= repeated && cursor == block.size();
    levels.addEach(block, pickedEntries, entryCount);
    if (valueCount > 0) {
      values.pick(pickedValues, 0, valueCount, 0);
      valuesPassed -= pickedValues[valueCount - 1] + 1;
    }
    values.skip(valuesPassed);
    return taken;
  }
}
