package io.serac.spark.parquet.read.filter;

import static com.google.common.base.Verify.verify;
import static java.util.Objects.requireNonNullElse;

import io.serac.core.filter.ValueRange;
import io.serac.core.type.Type;
import io.serac.core.type.Values;
import io.serac.spark.parquet.read.column.Conversion;
import io.serac.spark.parquet.read.column.Conversions;
import io.serac.spark.parquet.read.decode.ByteCursor;
import io.serac.spark.parquet.read.decode.Decoders;
import io.serac.spark.parquet.read.file.Chunk;
import io.serac.spark.parquet.read.file.FileField;
import io.serac.spark.parquet.read.file.Footer;
import io.serac.spark.vector.ByteHeap;
import io.serac.spark.vector.Slots;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** What the footer and the column index say of one filter column in one row group. */
final class ChunkStatistics {
  private static final long UNKNOWN_COUNT = -1;

  private final FilterColumn column;
  private final Chunk chunk;
  private final FileField leaf;
  private final boolean hasTypeOrder;
  private final @Nullable Conversion conversion;
  private final ValueRange whole;

  ChunkStatistics(FilterColumn column, Chunk chunk, Footer footer) {
    this.column = column;
    this.chunk = chunk;
    this.leaf = chunk.leaf();
    boolean ordered =
        column.hasValues() && leaf.element().getType() != org.apache.parquet.format.Type.INT96;
    // Signed numbers are the one kind that all writers have always ordered alike.
    boolean signedNumber =
        !Decoders.yieldsSpans(leaf.element()) && !Conversions.isUnsigned(leaf.annotation());
    this.hasTypeOrder = ordered && (signedNumber || footer.hasTypeOrder(leaf));
    this.conversion = hasTypeOrder ? Conversions.find(leaf, column.type()) : null;
    this.whole = wholeRange(signedNumber);
  }

  Chunk chunk() {
    return chunk;
  }

  ValueRange whole() {
    return whole;
  }

  private ValueRange wholeRange(boolean signedNumber) {
    Statistics stats = requireNonNullElse(chunk.metadata().getStatistics(), new Statistics());
    long nulls = stats.isSetNull_count() ? stats.getNull_count() : UNKNOWN_COUNT;
    if (!column.hasValues()) {
      return range(null, null, groupNulls(nulls), chunk.rows());
    }
    return signedNumber && !stats.isSetMin_value()
        ? range(stats.getMin(), stats.getMax(), nulls, chunk.rows())
        : range(stats.getMin_value(), stats.getMax_value(), nulls, chunk.rows());
  }

  /** A leaf's null count bounds that of a struct around it. Inside lists, writers count unalike. */
  private long groupNulls(long leafNulls) {
    ColumnMetaData metadata = chunk.metadata();
    if (metadata.isSetSize_statistics()
        && metadata.getSize_statistics().getDefinition_level_histogramSize()
            == leaf.depth().defined() + 1) {
      List<Long> byLevel = metadata.getSize_statistics().getDefinition_level_histogram();
      if (sum(byLevel) == metadata.getNum_values()) {
        return sum(byLevel.subList(0, column.field().depth().defined()));
      }
    }
    return leafNulls == 0 && leaf.depth().repetition() == 0 ? 0 : UNKNOWN_COUNT;
  }

  private static long sum(List<Long> counts) {
    return counts.stream().mapToLong(Long::longValue).sum();
  }

  /** One range for each page, or none if the file has no column index. */
  List<ValueRange> readPages() {
    Optional<ColumnIndex> found = column.hasValues() ? chunk.readColumnIndex() : Optional.empty();
    return found.map(this::pageRanges).orElse(List.of());
  }

  private List<ValueRange> pageRanges(ColumnIndex index) {
    int pages = chunk.pages().size();
    verify(index.getNull_pagesSize() == pages, "the indexes of column %s disagree", leaf.path());
    List<ValueRange> ranges = new ArrayList<>();
    for (int page = 0; page < pages; page++) {
      int rows = chunk.firstRowOf(page + 1) - chunk.firstRowOf(page);
      long nulls = index.isSetNull_counts() ? index.getNull_counts().get(page) : UNKNOWN_COUNT;
      if (index.getNull_pages().get(page)) {
        // Some writers mark a page without statistics this way, and give it a null count of -1.
        ranges.add(
            range(
                null,
                null,
                index.isSetNull_counts() && nulls != rows ? UNKNOWN_COUNT : rows,
                rows));
      } else {
        byte[] min = bytesOf(index.getMin_values().get(page));
        ranges.add(range(min, bytesOf(index.getMax_values().get(page)), nulls, rows));
      }
    }
    return ranges;
  }

  private static byte[] bytesOf(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(buffer.position(), bytes);
    return bytes;
  }

  private ValueRange range(byte @Nullable [] min, byte @Nullable [] max, long nulls, int rows) {
    Object lower = decode(min);
    Object upper = decode(max);
    boolean sound = lower != null && upper != null && Values.compare(lower, upper) <= 0;
    boolean hasValues = nulls != rows;
    return new ValueRange(
        sound ? lower : null,
        sound ? upper : null,
        hasValues,
        nulls != 0 && column.field().depth().isNullable(),
        hasValues && column.type().isFloatingPoint());
  }

  /** Null where the bound is absent, or was cut to something that is no value of the column. */
  private @Nullable Object decode(byte @Nullable [] bound) {
    if (bound == null || conversion == null) {
      return null;
    }
    int width = Decoders.width(leaf.element());
    boolean spans = Decoders.yieldsSpans(leaf.element());
    boolean truncatable =
        column.type().kind() != Type.Kind.DECIMAL && column.type().kind() != Type.Kind.UUID;
    if (!(spans && truncatable) && (bound.length == 0 || (width > 0 && bound.length != width))) {
      return null;
    }
    ByteHeap heap = new ByteHeap();
    long[] slot = new long[1];
    if (spans) {
      slot[0] = heap.add(bound);
    } else {
      byte[] padded = Arrays.copyOf(bound, bound.length + ByteCursor.PADDING);
      ByteCursor in = new ByteCursor(padded, 0, bound.length);
      Decoders.values(Encoding.PLAIN, leaf.element(), in, heap).read(slot, 0, 1);
    }
    conversion.apply(slot, 0, 1, heap);
    return Slots.toValue(column.type(), slot[0], heap.bytes());
  }
}
