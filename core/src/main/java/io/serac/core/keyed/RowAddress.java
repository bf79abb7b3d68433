package io.serac.core.keyed;

import java.io.Serializable;
import java.util.Comparator;

/** A row, by its file's number in some list and its position there. */
public record RowAddress(int file, long position) implements Serializable {
  public static final Comparator<RowAddress> ORDER =
      Comparator.comparingInt(RowAddress::file).thenComparingLong(RowAddress::position);
}
