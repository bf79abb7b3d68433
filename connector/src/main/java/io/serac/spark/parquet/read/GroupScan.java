package io.serac.spark.parquet.read;

import static java.util.Objects.requireNonNull;

import io.serac.core.metadata.Positions;
import io.serac.spark.parquet.read.column.LeafReader;
import io.serac.spark.parquet.read.file.ByteRange;
import io.serac.spark.parquet.read.file.Chunk;
import io.serac.spark.parquet.read.file.FileBytes;
import io.serac.spark.parquet.read.file.Footer;
import io.serac.spark.parquet.read.filter.FileFilter;
import io.serac.spark.parquet.read.filter.GroupFilter;
import io.serac.spark.parquet.read.filter.RowFilter;
import io.serac.spark.vector.ReadCounts;
import io.serac.spark.vector.Selection;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/** Reads one row group: rules out what it can, then goes through the rest a window at a time. */
final class GroupScan {
  private static final int READ_AHEAD_OF_ALL_COLUMNS = 64 << 20;
  private static final int MIN_READ_AHEAD = 64 << 10;
  private static final int MAX_READ_AHEAD = 8 << 20;

  /** Chunks up to this size are fetched whole, with their neighbours; less if rows are skipped. */
  private static final int SMALL_CHUNK = 1 << 20;

  private static final int SMALL_SELECTIVE_CHUNK = 32 << 10;

  /** Very wide rows make for shorter batches. */
  private static final long MAX_BATCH_BYTES = 32 << 20;

  private final FileBytes file;
  private final Footer.Group group;
  private final Map<LeafReader, Chunk> chunks;
  private final BitSet excluded = new BitSet();
  private final Set<LeafReader> opened = new LinkedHashSet<>();
  private final List<LeafReader> late = new ArrayList<>();

  /** Null as long as no row is known to be worth reading. */
  private @Nullable RowFilter rowFilter;

  private int nextRow;

  /** The chunks are those of every leaf that the request names. */
  GroupScan(FileBytes file, Footer.Group group, Map<LeafReader, Chunk> chunks) {
    this.file = file;
    this.group = group;
    this.chunks = chunks;
  }

  /** Tries the ways to skip rows, from the cheapest to the dearest. */
  void start(FileFilter fileFilter, Positions deleted, List<LeafReader> projected) {
    GroupFilter filter = fileFilter.forGroup(group);
    if (filter.passesNone()) {
      return;
    }
    long first = group.firstPosition();
    long end = first + group.rows();
    long live = group.rows() - (deleted.countBelow(end) - deleted.countBelow(first));
    if (live == 0) {
      return;
    }
    boolean sparse = live < group.rows() / 2;
    if (sparse) {
      excluded.set(0, group.rows());
      deleted.complement(first, end).forEach(row -> excluded.clear((int) (row - first)));
    } else {
      deleted.forEachBetween(first, end, row -> excluded.set((int) (row - first)));
    }
    boolean selective = sparse || !filter.passesAll();
    if (selective) {
      file.expect(indexRanges(filter));
      filter.excludePages(excluded);
    }
    if (excluded.nextClearBit(0) >= group.rows()) {
      return;
    }
    filter.consultBloomFilters();
    if (filter.passesNone()) {
      return;
    }
    RowFilter compiled = fileFilter.compile(filter.residual());
    opened.addAll(compiled.leaves());
    projected.stream().filter(opened::add).forEach(late::add);
    openLeaves(selective);
    rowFilter = compiled.startGroup(this::chunkOf) ? compiled : null;
  }

  private List<ByteRange> indexRanges(GroupFilter filter) {
    return Stream.concat(
            filter.chunks().map(Chunk::columnIndexRange),
            chunks.values().stream().map(Chunk::offsetIndexRange))
        .flatMap(Optional::stream)
        .toList();
  }

  private void openLeaves(boolean selective) {
    int share = READ_AHEAD_OF_ALL_COLUMNS / Math.max(1, opened.size());
    int readAhead = Math.max(MIN_READ_AHEAD, Math.min(MAX_READ_AHEAD, share));
    opened.forEach(leaf -> leaf.open(chunkOf(leaf), selective, readAhead));
    int small = selective ? Math.max(SMALL_SELECTIVE_CHUNK, file.maxGap()) : SMALL_CHUNK;
    file.expect(
        opened.stream()
            .map(leaf -> chunkOf(leaf).range())
            .filter(range -> range.length() <= small)
            .toList());
  }

  private Chunk chunkOf(LeafReader leaf) {
    return requireNonNull(chunks.get(leaf));
  }

  /** The most rows, up to the batch size, that are likely to fit the memory of a batch. */
  int windowSize(int batchSize) {
    long bytes = 0;
    for (LeafReader leaf : opened) {
      ColumnMetaData chunk = chunkOf(leaf).metadata();
      // Long lists of one value take no room in the file, but a slot for each entry here.
      long listSlots = Long.BYTES * (chunk.getNum_values() - group.rows());
      bytes += Math.max(chunk.getTotal_uncompressed_size(), listSlots);
    }
    long fitting = MAX_BATCH_BYTES * group.rows() / Math.max(1, bytes);
    return (int) Math.max(1, Math.min(batchSize, fitting));
  }

  /** Selects the next rows that pass, and has every projected leaf read them. */
  boolean readNext(Selection selection, int windowSize) {
    selection.startGroup(group.firstPosition());
    while (rowFilter != null) {
      int start = excluded.nextClearBit(nextRow);
      if (start >= group.rows()) {
        break;
      }
      nextRow = start + Math.min(windowSize, group.rows() - start);
      selection.reset(start, nextRow, excluded);
      rowFilter.apply(selection);
      if (selection.size() > 0) {
        for (LeafReader leaf : late) {
          leaf.read(selection);
        }
        return true;
      }
    }
    return false;
  }

  /** Bytes count as skipped only once it is certain that they will not be read. */
  ReadCounts counts(boolean finished) {
    long read = opened.stream().mapToLong(LeafReader::bytesRead).sum();
    long total = chunks.values().stream().mapToLong(chunk -> chunk.range().length()).sum();
    int scanned = rowFilter == null ? 0 : 1;
    return new ReadCounts(read, finished ? total - read : 0, scanned, 1 - scanned);
  }
}
