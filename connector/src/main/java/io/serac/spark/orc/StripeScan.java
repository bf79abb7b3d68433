package io.serac.spark.orc;

import static com.google.common.base.Verify.verify;
import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import io.serac.core.filter.Match;
import io.serac.spark.stored.Binding;
import io.serac.spark.vector.ReadCounts;
import io.serac.spark.vector.ReadRequest;
import java.io.IOException;
import java.math.RoundingMode;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.OrcIndex;
import org.apache.orc.impl.PositionProvider;
import org.apache.orc.impl.RecordReaderImpl;
import org.apache.orc.impl.SchemaEvolution;
import org.apache.orc.impl.StreamName;
import org.apache.orc.impl.TreeReaderFactory;
import org.apache.orc.impl.TypeUtils;
import org.apache.orc.impl.reader.ReaderEncryption;
import org.apache.orc.impl.reader.StripePlanner;
import org.apache.orc.impl.reader.tree.BatchReader;
import org.apache.orc.impl.reader.tree.StructBatchReader;
import org.apache.orc.impl.reader.tree.TypeReader.ReadPhase;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the row groups that a filter may pass, stripe by stripe. It drives ORC's column readers
 * itself, since ORC's record reader picks row groups by other rules than Spark's.
 */
final class StripeScan {
  private static final int MAX_GROUPS = 1 << 22;

  private final OrcFooter footer;
  private final OrcFilter filter;
  private final Iterator<OrcFooter.Stripe> stripes;
  private final boolean[] fetched;
  private final StripePlanner planner;
  private final Claims claims;
  private final BatchReader columns;
  private final VectorizedRowBatch batch;

  /** The row groups of this stripe that are still to be read. */
  private final BitSet groups = new BitSet();

  private OrcProto.RowIndex[] indexes = {};
  private long stripePosition;
  private long stripeRows;
  private long groupRows;
  private long nextRow;
  private long runEnd;
  private long groupsRead;
  private long groupsSkipped;

  /** Decodes the columns of the bindings in {@code read}, and no others. */
  StripeScan(
      OrcInput input,
      OrcFooter footer,
      ReadRequest request,
      List<Binding> read,
      OrcFilter filter,
      OrcTimestamps timestamps)
      throws IOException {
    this.footer = footer;
    this.filter = filter;
    stripes = footer.stripesIn(request.start(), request.length()).iterator();
    TypeDescription schema = footer.schema();
    fetched = new boolean[schema.getMaximumId() + 1];
    read.forEach(binding -> fetched[requireNonNull(binding.source()).column()] = true);
    ReaderEncryption none = new ReaderEncryption();
    Supplier<StripePlanner> planners =
        () ->
            new StripePlanner(schema, none, input, footer.writerVersion(), false, 1 << 30) {
              @Override
              public @Nullable InStream getStream(StreamName name) throws IOException {
                InStream stream = super.getStream(name);
                return stream == null ? null : new StrictStream(stream);
              }
            };
    planner = planners.get();
    Reader.Options options = new Reader.Options().include(fetched);
    boolean isProleptic = footer.isMarkedProleptic();
    TreeReaderFactory.Context context =
        new TreeReaderFactory.ReaderContext()
            .setSchemaEvolution(new SchemaEvolution(schema, null, options))
            .setFilterCallback(Set.of(), null)
            .fileFormat(footer.version())
            .useUTCTimestamp(!timestamps.inJvmZone())
            .setProlepticGregorian(isProleptic, isProleptic && !timestamps.isForeign())
            .setEncryption(none);
    claims = new Claims(planners, context, fetched);
    columns = new StructBatchReader(new CheckedReaders(context, claims).of(schema), context);
    int size = (int) Math.max(1, Math.min(request.batchSize(), footer.rowCount()));
    batch = new VectorizedRowBatch(schema.getChildren().size(), size);
    for (int i = 0; i < batch.cols.length; i++) {
      TypeDescription column = schema.getChildren().get(i);
      if (fetched[column.getId()]) {
        batch.cols[i] =
            TypeUtils.createColumn(column, TypeDescription.RowBatchVersion.USE_DECIMAL64, size);
      }
    }
  }

  /** Decodes the next rows into the {@link #batch}. */
  boolean next() throws IOException {
    while (nextRow == runEnd) {
      if (!groups.isEmpty()) {
        startRun();
      } else if (stripes.hasNext()) {
        startStripe(stripes.next());
      } else {
        return false;
      }
    }
    int count = (int) Math.min(batch.getMaxSize(), runEnd - nextRow);
    columns.nextBatch(batch, count, ReadPhase.ALL);
    nextRow += count;
    return true;
  }

  VectorizedRowBatch batch() {
    return batch;
  }

  /** The position in the file of the batch's first row. */
  long firstPosition() {
    return stripePosition + nextRow - batch.size;
  }

  private void startStripe(OrcFooter.Stripe stripe) throws IOException {
    stripePosition = stripe.firstPosition();
    stripeRows = stripe.rows();
    groupRows =
        footer.stride() > 0 && stripe.layout().getIndexLength() > 0 ? footer.stride() : stripeRows;
    int groupCount = Math.toIntExact(LongMath.divide(stripeRows, groupRows, RoundingMode.UP));
    verify(groupCount <= MAX_GROUPS, "a stripe has %s row groups", groupCount);
    Match match = filter.match(stripe);
    OrcIndex index = null;
    if (match != Match.NONE) {
      planner.parseStripe(stripe.layout(), fetched);
      groups.set(0, groupCount);
      if (match == Match.MAYBE && groupCount > 1) {
        index = planner.readRowIndex(new boolean[fetched.length], null);
        indexes = index.getRowGroupIndex();
        for (int group = 0; group < groupCount; group++) {
          long rows = Math.min(groupRows, stripeRows - group * groupRows);
          groups.set(group, filter.match(indexes, group, rows) != Match.NONE);
        }
      }
    }
    int wanted = groups.cardinality();
    groupsRead += wanted;
    groupsSkipped += groupCount - wanted;
    if (wanted > 0) {
      boolean[] flags = new boolean[groupCount];
      groups.stream().forEach(group -> flags[group] = true);
      planner.readData(wanted == groupCount ? null : index, flags, false, ReadPhase.ALL);
      claims.startStripe(stripe.layout());
      columns.startStripe(planner, ReadPhase.ALL);
    }
  }

  /** Moves to the next row groups that follow one another. */
  private void startRun() throws IOException {
    int first = groups.nextSetBit(0);
    int end = groups.nextClearBit(first);
    groups.clear(first, end);
    nextRow = first * groupRows;
    runEnd = Math.min(stripeRows, end * groupRows);
    if (first > 0) {
      PositionProvider[] places = new PositionProvider[indexes.length];
      for (int i = 0; i < places.length; i++) {
        if (indexes[i] != null) {
          places[i] = new RecordReaderImpl.PositionProviderImpl(indexes[i].getEntry(first));
        }
      }
      columns.seek(places, ReadPhase.ALL);
    }
  }

  ReadCounts counts(long bytesRead) {
    return new ReadCounts(bytesRead, 0, groupsRead, groupsSkipped);
  }
}
