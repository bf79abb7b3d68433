package io.serac.core.feed;

import io.serac.core.commit.PastVersions;
import io.serac.core.error.SeracException;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.scan.ChangedRows;
import io.serac.core.scan.Planner;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Cuts what a stream has not read into micro-batches. One thread uses it at a time. */
public final class Backlog {
  private final StreamRules rules;

  /** Kept from one batch to the next, since a large step takes many. */
  private final Map<Step, List<Step.Portion>> planned = new HashMap<>();

  /** Where this run's last look for a first batch ended; null if it has not looked for one. */
  private @Nullable Bookmark firstEnd;

  /** The most that a batch holds. Its first portion is taken whatever its size. */
  public record Limit(long files, long rows) {
    public static final Limit NONE = new Limit(Long.MAX_VALUE, Long.MAX_VALUE);
  }

  public Backlog(StreamRules rules) {
    this.rules = rules;
  }

  /** Where the batch after {@code start} ends. It stops short of a commit that would be refused. */
  public Bookmark advance(Planner planner, Bookmark start, @Nullable Snapshot head, Limit limit) {
    if (!start.equals(Bookmark.START)) {
      return cut(planner, start, head, limit);
    }
    boolean hasWaited = Bookmark.START.equals(firstEnd);
    if (hasWaited && head != null && rules.mayHaveLostStart(planner.table(), head)) {
      throw StreamRules.lostStart(planner.table());
    }
    firstEnd = cut(planner, start, head, limit);
    return firstEnd;
  }

  private Bookmark cut(Planner planner, Bookmark start, @Nullable Snapshot head, Limit limit) {
    if (head == null) {
      if (start.equals(Bookmark.START)) {
        return start;
      }
      throw StreamRules.lost(planner.table(), start);
    }
    List<Step> steps = rules.steps(planner.table(), start, head);
    planned.keySet().retainAll(steps.subList(0, Math.min(1, steps.size())));
    Bookmark end = start;
    long files = 0;
    long rows = 0;
    for (Step step : steps) {
      Optional<SeracException> refusal = rules.refusal(step);
      if (refusal.isPresent()) {
        if (end.equals(start)) {
          throw refusal.get();
        }
        return end;
      }
      for (Step.Portion portion :
          limit.equals(Limit.NONE) ? List.<Step.Portion>of() : unread(planner, step, start)) {
        boolean isFirst = files == 0;
        files += portion.rows().size();
        rows += portion.rows().stream().mapToLong(ChangedRows::estimate).sum();
        if (!isFirst && (files > limit.files() || rows > limit.rows())) {
          return end;
        }
        end = Bookmark.within(step, portion.position() + 1L);
      }
      end = Bookmark.after(step);
    }
    return end;
  }

  /** The steps that a batch takes, wholly or in part. */
  public List<Step> steps(TableMetadata table, Bookmark start, Bookmark end) {
    if (start.equals(end)) {
      return List.of();
    }
    Snapshot last = table.snapshots().get(end.snapshotId());
    if (last == null) {
      throw StreamRules.lost(table, end);
    } else if (start.equals(Bookmark.START) && end.ofContents()) {
      return List.of(Step.contentsOf(last));
    } else if (start.equals(Bookmark.START) && rules.fromMillis().isEmpty()) {
      // Iceberg planned this batch, and its streams start with the oldest commit.
      return rules.stepsSince(table, Long.MIN_VALUE, last);
    }
    List<Step> steps = rules.steps(table, start, last);
    if (!end.isComplete()
        && steps.stream().anyMatch(step -> step.kind() == Step.Kind.GAP && end.isIn(step))) {
      throw StreamRules.lost(table, start); // the next batch would repeat the rest of that snapshot
    }
    return steps;
  }

  /** What a batch reads, by commit. It leaves out the commits that give nothing. */
  public List<Changes> changes(Planner planner, Bookmark start, Bookmark end) {
    List<Step> steps = steps(planner.table(), start, end);
    if (start.equals(Bookmark.START) && !end.equals(firstEnd) && !steps.isEmpty()) {
      checkFirstBatchIsWhole(planner, steps);
    }
    return steps.stream()
        .map(
            step ->
                step.changesIn(
                    unread(planner, step, start).stream()
                        .filter(portion -> !end.isIn(step) || end.isPast(step, portion))
                        .toList()))
        .filter(changes -> !changes.rows().isEmpty())
        .toList();
  }

  /**
   * A checkpoint does not say with which commit a first batch began. One that an earlier run cut is
   * whole if a consumer's refs have held it, or none of it has expired since its last commit was
   * made.
   */
  private void checkFirstBatchIsWhole(Planner planner, List<Step> steps) {
    TableMetadata table = planner.table();
    Snapshot last = steps.get(steps.size() - 1).after();
    if (!rules.crossesGaps()
        && rules.mayHaveLostStart(table, last)
        && PastVersions.thatAdded(last, table, planner.storage())
            .filter(then -> rules.steps(then, Bookmark.START, last).size() == steps.size())
            .isEmpty()) {
      throw StreamRules.lostStart(table);
    }
  }

  private List<Step.Portion> unread(Planner planner, Step step, Bookmark start) {
    return rules.skips(step)
        ? List.of()
        : planned.computeIfAbsent(step, absent -> step.portions(planner, Filter.allRows())).stream()
            .filter(portion -> !start.isPast(step, portion))
            .toList();
  }
}
