package io.serac.spark.vector;

import java.util.BitSet;

/** The rows of a row group that go into the next batch, in ascending order. */
public final class Selection {
  private int[] rows = {};
  private int size;
  private long firstPosition;

  /** Starts on a row group, whose row 0 has this position in the file. */
  public void startGroup(long position) {
    firstPosition = position;
  }

  /** Selects the rows from {@code start} up to but not {@code end}, less the excluded ones. */
  public void reset(int start, int end, BitSet excluded) {
    rows = Capacity.atLeast(rows, end - start);
    int[] into = rows;
    int count = 0;
    BitSet gaps = excluded.get(start, end);
    gaps.set(end - start);
    for (int i = gaps.nextClearBit(0); i < end - start; i = gaps.nextClearBit(i)) {
      for (int runEnd = gaps.nextSetBit(i); i < runEnd; i++) {
        into[count++] = start + i;
      }
    }
    size = count;
  }

  /** Keeps the rows at the first {@code count} of these ascending indexes. */
  public void retain(int[] indexes, int count) {
    for (int i = 0; i < count; i++) {
      rows[i] = rows[indexes[i]];
    }
    size = count;
  }

  /** Only the first {@link #size} count. */
  public int[] rows() {
    return rows;
  }

  public int size() {
    return size;
  }

  public boolean isContiguous() {
    return rows[size - 1] - rows[0] == size - 1;
  }

  /** The position in the file of the row at an index. */
  public long position(int index) {
    return firstPosition + rows[index];
  }
}
