package io.serac.spark.vector;

import io.serac.core.error.ErrorCode;
import java.util.Arrays;

/** Grows the arrays that readers reuse from batch to batch. Their contents are kept. */
public final class Capacity {
  private static final int MAX_BYTES = Integer.MAX_VALUE - 64;

  private Capacity() {}

  public static byte[] atLeast(byte[] array, long needed) {
    return needed <= array.length ? array : Arrays.copyOf(array, grown(array.length, needed, 1));
  }

  public static boolean[] atLeast(boolean[] array, long needed) {
    return needed <= array.length ? array : Arrays.copyOf(array, grown(array.length, needed, 1));
  }

  public static int[] atLeast(int[] array, long needed) {
    return needed <= array.length ? array : Arrays.copyOf(array, grown(array.length, needed, 4));
  }

  public static long[] atLeast(long[] array, long needed) {
    return needed <= array.length ? array : Arrays.copyOf(array, grown(array.length, needed, 8));
  }

  private static int grown(int length, long needed, int elementBytes) {
    int limit = MAX_BYTES / elementBytes;
    if (needed > limit) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "One column of a batch takes more than 2 GB. Read with a smaller batch size.");
    }
    return (int) Math.min(limit, Math.max(needed, length * 3L / 2));
  }
}
