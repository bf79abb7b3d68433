package io.serac.core.upkeep;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.SortOrder;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.scan.PlannedFile;
import io.serac.core.scan.Planner;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One version of a table under examination.
 *
 * @param isAutomatic whether writers are at work that maintenance must not disturb. It then keeps
 *     rows in their order, so that a racing statement can follow them, and expires with a margin.
 * @param files main's data files, with the bounds of the first sort column
 */
record Patient(
    TableMetadata table,
    Workshop shop,
    SqlText sql,
    boolean isAutomatic,
    Supplier<List<PlannedFile>> files) {

  static Patient of(TableMetadata table, Workshop shop, SqlText sql, boolean isAutomatic) {
    Set<Integer> bounded =
        table.sortOrder().keys().stream().limit(1).map(SortOrder.Key::sourceId).collect(toSet());
    Snapshot head = table.currentSnapshot().orElse(null);
    return new Patient(
        table,
        shop,
        sql,
        isAutomatic,
        Suppliers.memoize(
            () -> plannerOf(table, shop).plan(head, Filter.allRows(), bounded).files()));
  }

  private static Planner plannerOf(TableMetadata table, Workshop shop) {
    return shop.cleanup().environment().planner(table);
  }

  Planner planner() {
    return plannerOf(table, shop);
  }

  /** The files that may be rewritten. Moving one to another spec would reorder its rows. */
  List<PlannedFile> movableFiles() {
    return files.get().stream()
        .filter(file -> !isAutomatic || file.file().partition().specId() == table.defaultSpecId())
        .toList();
  }

  static Collection<List<PlannedFile>> byPartition(Stream<PlannedFile> files) {
    return files
        .collect(
            groupingBy(file -> file.file().partition(), LinkedHashMap::new, Collectors.toList()))
        .values();
  }
}
