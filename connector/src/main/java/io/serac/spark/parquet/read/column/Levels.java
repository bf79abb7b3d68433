package io.serac.spark.parquet.read.column;

import static com.google.common.base.Verify.verify;

import io.serac.spark.parquet.read.decode.Decoder;
import io.serac.spark.parquet.read.file.FileField.Depth;
import io.serac.spark.parquet.read.file.Page;
import io.serac.spark.vector.Capacity;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The repetition and definition levels of some entries of a leaf. Most columns have no nulls and no
 * repetition, and for them neither array is touched.
 */
public final class Levels {
  private final Depth leaf;
  private long[] repetition = {};
  private long[] definition = {};
  private int size;
  private boolean allDefined = true;

  Levels(Depth leaf) {
    this.leaf = leaf;
  }

  public int size() {
    return size;
  }

  /** Whether every entry has a value, so that nothing above the leaf is null or empty. */
  public boolean allDefined() {
    return allDefined;
  }

  public int repetitionAt(int entry) {
    return leaf.repetition() == 0 ? 0 : (int) repetition[entry];
  }

  public int definitionAt(int entry) {
    return allDefined ? leaf.defined() : (int) definition[entry];
  }

  void clear() {
    size = 0;
    allDefined = true;
  }

  /** Replaces these levels with the next ones of a page. */
  void decode(Page page, int count) {
    size = count;
    allDefined = page.definition() == null;
    if (leaf.repetition() > 0) {
      repetition = decode(page.repetition(), leaf.repetition(), repetition, count);
    }
    if (!allDefined) {
      definition = decode(page.definition(), leaf.defined(), definition, count);
    }
  }

  private static long[] decode(@Nullable Decoder decoder, int max, long[] reused, int count) {
    long[] levels = Capacity.atLeast(reused, count);
    if (decoder == null) {
      Arrays.fill(levels, 0, count, max);
      return levels;
    }
    decoder.read(levels, 0, count);
    boolean fillsItsBits = (max & (max + 1)) == 0;
    verify(fillsItsBits || allAtMost(levels, count, max), "a page has impossible levels");
    return levels;
  }

  static boolean allAtMost(long[] numbers, int count, int max) {
    long room = 0;
    for (int i = 0; i < count; i++) {
      room |= max - numbers[i];
    }
    return room >= 0;
  }

  /** Adds entries that have a value, of a leaf that is not repeated. */
  void addDefined(int count) {
    if (!allDefined) {
      definition = Capacity.atLeast(definition, (long) size + count);
      Arrays.fill(definition, size, size + count, leaf.defined());
    }
    size += count;
  }

  void addRange(Levels from, int start, int end) {
    int count = end - start;
    if (leaf.repetition() > 0) {
      repetition = Capacity.atLeast(repetition, (long) size + count);
      System.arraycopy(from.repetition, start, repetition, size, count);
    }
    if (from.allDefined) {
      addDefined(count);
    } else {
      spellOutDefinitions(count);
      System.arraycopy(from.definition, start, definition, size, count);
      size += count;
    }
  }

  void addEach(Levels from, int[] entries, int count) {
    if (leaf.repetition() > 0) {
      repetition = Capacity.atLeast(repetition, (long) size + count);
      gather(from.repetition, entries, count, repetition, size);
    }
    if (from.allDefined) {
      addDefined(count);
    } else {
      spellOutDefinitions(count);
      gather(from.definition, entries, count, definition, size);
      size += count;
    }
  }

  private void spellOutDefinitions(int more) {
    definition = Capacity.atLeast(definition, (long) size + more);
    if (allDefined) {
      Arrays.fill(definition, 0, size, leaf.defined());
      allDefined = false;
    }
  }

  static void gather(long[] from, int[] indexes, int count, long[] into, int at) {
    for (int i = 0; i < count; i++) {
      into[at + i] = from[indexes[i]];
    }
  }

  /** How many of these entries have a value. */
  int countDefined(int start, int end) {
    if (allDefined) {
      return end - start;
    }
    long missing = 0;
    for (int i = start; i < end; i++) {
      missing += (definition[i] - leaf.defined()) >>> 63;
    }
    return end - start - (int) missing;
  }

  /** Leaves one entry for each row, which is enough to tell the nulls outside all lists. */
  public void keepRowStarts() {
    int rows = 0;
    for (int i = 0; i < size; i++) {
      if (repetitionAt(i) == 0) {
        if (!allDefined) {
          definition[rows] = definition[i];
        }
        rows++;
      }
    }
    size = rows;
  }

  /** Keeps the rows at these indexes. There must be one entry for each row. */
  public void retain(int[] indexes, int count) {
    if (!allDefined) {
      gather(definition, indexes, count, definition, 0);
    }
    size = count;
  }
}
