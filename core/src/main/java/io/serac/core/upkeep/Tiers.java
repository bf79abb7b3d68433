package io.serac.core.upkeep;

import io.serac.core.scan.PlannedFile;
import java.util.Comparator;
import java.util.List;

/**
 * Picks small files to join so that no row is rewritten often. A file joins others only if they
 * hold twice its rows, so each rewrite at least triples the size of a row's file. The files that
 * this leaves grow geometrically, and so are few.
 */
final class Tiers {
  private static final int MIN_FILES = 5;
  private static final int OTHERS_PER_ROW = 2;

  private Tiers() {}

  /** The most files of one partition that are worth joining, the smallest first; perhaps none. */
  static List<PlannedFile> choose(List<PlannedFile> small) {
    List<PlannedFile> sorted =
        small.stream().sorted(Comparator.comparingLong(Tiers::rows)).toList();
    int chosen = 0;
    long before = 0;
    for (int i = 0; i < sorted.size(); i++) {
      long rows = rows(sorted.get(i));
      if (i + 1 >= MIN_FILES && rows <= before / OTHERS_PER_ROW) {
        chosen = i + 1;
      }
      before += rows;
    }
    return sorted.subList(0, chosen);
  }

  /** Rows, since the bytes of a tiny file are mostly its footer. */
  private static long rows(PlannedFile file) {
    return file.liveRows().orElse(file.file().recordCount());
  }
}
