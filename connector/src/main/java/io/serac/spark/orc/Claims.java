package io.serac.spark.orc;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Arrays;
import java.util.function.Supplier;
import org.apache.orc.OrcProto;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.StreamName;
import org.apache.orc.impl.TreeReaderFactory;
import org.apache.orc.impl.reader.StripePlanner;
import org.apache.orc.impl.reader.tree.TypeReader;
import org.apache.orc.impl.reader.tree.TypeReader.ReadPhase;
import org.jspecify.annotations.Nullable;

/**
 * Judges what the lengths in a stripe claim. A claim in proportion to the stripe is believed; for a
 * larger one, that much of the column is first passed over, which takes no memory.
 */
final class Claims {
  private static final long HARMLESS_BYTES = 4 << 20;
  private static final int USUAL_RATIO = 4;

  /** About what one entry of a list takes in each of ORC's vectors below it. */
  private static final int ENTRY_BYTES = 16;

  private final Supplier<StripePlanner> planners;
  private final TreeReaderFactory.Context context;
  private final boolean[] fetched;

  /** By column, the largest claim that the stripe is known to bear out. */
  private final long[] confirmed;

  private @Nullable StripeInformation stripe;

  Claims(Supplier<StripePlanner> planners, TreeReaderFactory.Context context, boolean[] fetched) {
    this.planners = planners;
    this.context = context;
    this.fetched = fetched;
    this.confirmed = new long[fetched.length];
  }

  void startStripe(StripeInformation next) {
    stripe = next;
    Arrays.fill(confirmed, 0);
  }

  /** Fails unless one of a column's streams is likely to have this many bytes. */
  void confirmBytes(TypeDescription column, OrcProto.Stream.Kind stream, long count)
      throws IOException {
    if (isDoubtful(column, count, 1)) {
      fetchWhole(column).getStream(new StreamName(column.getId(), stream)).skipNBytes(count);
      confirmed[column.getId()] = count;
    }
  }

  /** Fails unless a list or map is likely to have this many entries. */
  void confirmEntries(TypeDescription column, long count) throws IOException {
    if (isDoubtful(column, count, ENTRY_BYTES * (column.getMaximumId() - column.getId()))) {
      TypeDescription inside = column.getChildren().get(0);
      TypeReader scout = TreeReaderFactory.createTreeReader(inside, context);
      scout.startStripe(fetchWhole(inside), ReadPhase.ALL);
      scout.skipRows(count, ReadPhase.ALL);
      confirmed[column.getId()] = count;
    }
  }

  private boolean isDoubtful(TypeDescription column, long count, int bytesEach) {
    long believed = HARMLESS_BYTES + USUAL_RATIO * requireNonNull(stripe).getDataLength();
    return count > Math.max(believed / bytesEach, confirmed[column.getId()]);
  }

  /** The scan itself may have fetched only some row groups. */
  private StripePlanner fetchWhole(TypeDescription column) throws IOException {
    boolean[] wanted = new boolean[fetched.length];
    int first = column.getId();
    System.arraycopy(fetched, first, wanted, first, column.getMaximumId() - first + 1);
    StripePlanner planner = planners.get().parseStripe(stripe, wanted);
    planner.readData(null, null, false, ReadPhase.ALL);
    return planner;
  }
}
