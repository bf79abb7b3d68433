package io.serac.core.upkeep;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.serac.core.filter.ValueRange;
import io.serac.core.scan.PlannedFile;
import io.serac.core.type.Field;
import io.serac.core.type.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Finds the files of a partition whose ranges of the first sort column lie on top of each other.
 */
record Overlaps(Field column) {
  /**
   * Files that overlap in a chain.
   *
   * @param depth the most sorted runs that a lookup of one value must open
   */
  record Pile(List<PlannedFile> files, int depth) {}

  private record Span(PlannedFile file, Object lower, Object upper, Object run) {}

  List<Pile> piles(List<PlannedFile> files, int sortOrderId) {
    List<Span> spans =
        files.stream()
            .flatMap(file -> spanOf(file, sortOrderId).stream())
            .sorted(Comparator.comparing(Span::lower, Values::compare))
            .toList();
    List<Pile> piles = new ArrayList<>();
    Queue<Span> open = new PriorityQueue<>(Comparator.comparing(Span::upper, Values::compare));
    Multiset<Object> runs = HashMultiset.create();
    List<PlannedFile> pile = new ArrayList<>();
    int depth = 0;
    for (Span span : spans) {
      // Ranges that only touch are what sorting leaves where a value spans two files.
      while (!open.isEmpty() && Values.compare(open.element().upper(), span.lower()) <= 0) {
        runs.remove(open.remove().run());
      }
      if (open.isEmpty() && !pile.isEmpty()) {
        piles.add(new Pile(pile, depth));
        pile = new ArrayList<>();
        depth = 0;
      }
      open.add(span);
      runs.add(span.run());
      pile.add(span.file());
      depth = Math.max(depth, runs.elementSet().size());
    }
    if (!pile.isEmpty()) {
      piles.add(new Pile(pile, depth));
    }
    return piles;
  }

  /** What one commit sorted is one run: cut bounds may overlap, and no sorting would part them. */
  private Optional<Span> spanOf(PlannedFile file, int sortOrderId) {
    ValueRange range = file.file().range(column.id(), column.type());
    Object lower = range.lower();
    Object upper = range.upper();
    boolean isSorted = Objects.equals(file.file().sortOrderId(), sortOrderId);
    return lower == null || upper == null
        ? Optional.empty()
        : Optional.of(
            new Span(file, lower, upper, isSorted ? file.entry().snapshotId() : file.path()));
  }
}
