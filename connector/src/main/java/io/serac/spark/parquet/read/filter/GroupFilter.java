package io.serac.spark.parquet.read.filter;

import static java.util.Objects.requireNonNull;

import io.serac.core.filter.Filter;
import io.serac.spark.parquet.read.file.Chunk;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** A filter narrowed to one row group by the footer, and further by indexes that must be read. */
public final class GroupFilter {
  private final Map<Integer, ChunkStatistics> columns;
  private final int rows;
  private Filter residual;

  GroupFilter(Filter filter, Map<Integer, ChunkStatistics> columns, int rows) {
    this.columns = columns;
    this.rows = rows;
    this.residual = filter.residual(each -> each.condition().match(column(each.fieldId()).whole()));
  }

  private ChunkStatistics column(int fieldId) {
    return requireNonNull(columns.get(fieldId));
  }

  /** What is still to be tested on each row. */
  public Filter residual() {
    return residual;
  }

  public boolean passesNone() {
    return residual.equals(Filter.noRows());
  }

  public boolean passesAll() {
    return residual.equals(Filter.allRows());
  }

  /** The chunks that are still to be tested. */
  public Stream<Chunk> chunks() {
    return residual.fieldIds().stream().map(id -> column(id).chunk());
  }

  public void excludePages(BitSet excluded) {
    PageSkipping.exclude(residual, columns, rows, excluded);
  }

  public void consultBloomFilters() {
    Map<Integer, BloomProbe> probes = new HashMap<>();
    residual =
        residual.residual(
            each ->
                probes
                    .computeIfAbsent(each.fieldId(), id -> new BloomProbe(column(id)))
                    .match(each));
  }
}
