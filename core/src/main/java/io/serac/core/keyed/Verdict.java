package io.serac.core.keyed;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.serac.core.type.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * What an upsert makes of the rows that have one key.
 *
 * @param applied the written rows that count, oldest first. The last one stays, or deletes the key.
 * @param dropped every other written row than that
 * @param replaced the stored rows that go. There are several only if another writer doubled the
 *     key.
 */
public record Verdict<R>(
    List<Version<R>> applied, List<RowAddress> dropped, List<Version<R>> replaced) {
  private static final Comparator<Version<?>> BY_ORDER =
      Comparator.comparing(Version::order, Comparator.nullsFirst(Values::compare));

  public static <R> Verdict<R> on(List<Version<R>> versions) {
    List<Version<R>> stored = from(Version.Origin.STORED, versions);
    List<Version<R>> written = from(Version.Origin.WRITTEN, versions);
    List<Version<R>> earlier =
        stored.isEmpty() ? from(Version.Origin.REMEMBERED, versions) : stored;
    List<Version<R>> applied =
        written.stream()
            .filter(
                event ->
                    earlier.isEmpty() || BY_ORDER.compare(event, Iterables.getLast(earlier)) >= 0)
            .toList();
    List<Version<R>> losers = applied.isEmpty() ? written : written.subList(0, written.size() - 1);
    return new Verdict<>(
        applied, Lists.transform(losers, Version::place), applied.isEmpty() ? List.of() : stored);
  }

  private static <R> List<Version<R>> from(Version.Origin origin, List<Version<R>> versions) {
    return versions.stream()
        .filter(version -> version.origin() == origin)
        .sorted(BY_ORDER.thenComparing(Version::place, RowAddress.ORDER))
        .toList();
  }

  /** The versions that make up the new row, oldest first: those since the last delete. */
  public List<Version<R>> lineage() {
    List<Version<R>> line =
        new ArrayList<>(replaced.subList(Math.max(0, replaced.size() - 1), replaced.size()));
    for (Version<R> event : applied) {
      line.add(event);
      if (event.deletes()) {
        line.clear();
      }
    }
    return line;
  }
}
