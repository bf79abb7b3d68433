package io.serac.spark.feed;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import io.serac.core.error.ErrorCode;
import io.serac.core.feed.Backlog;
import io.serac.core.feed.Bookmark;
import io.serac.core.feed.Changes;
import io.serac.core.feed.StreamRules;
import io.serac.core.feed.Subscriber;
import io.serac.core.filter.Filter;
import io.serac.core.metadata.Pin;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.option.Option;
import io.serac.spark.read.FeedOptions;
import io.serac.spark.read.FileSource;
import io.serac.spark.read.ReadOptions;
import io.serac.spark.read.RowFilter;
import io.serac.spark.source.LoadedTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.apache.spark.sql.connector.read.streaming.ReadAllAvailable;
import org.apache.spark.sql.connector.read.streaming.ReadLimit;
import org.apache.spark.sql.connector.read.streaming.SupportsTriggerAvailableNow;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** A micro-batch source over a branch's appended rows, or over its changes. */
public final class TableStream implements MicroBatchStream, SupportsTriggerAvailableNow {
  private final CaseInsensitiveStringMap options;
  private final String branch;
  private final StreamRules rules;
  private final Backlog backlog;
  private final Backlog.Limit limit;
  private final Optional<Subscriber> subscriber;

  /** The latest version seen, with the columns that the query was started with. */
  private LoadedTable table;

  /** Under {@code Trigger.AvailableNow}, the state that the stream stops at. */
  private @Nullable Pin last;

  /** Spark asks for a batch's tasks several times, and planning them may take a job. */
  private List<Offset> plannedRange = List.of();

  private InputPartition[] plannedTasks = {};

  private static final class Place extends Offset {
    private final Bookmark bookmark;

    Place(Bookmark bookmark) {
      this.bookmark = bookmark;
    }

    @Override
    public String json() {
      return bookmark.json();
    }
  }

  public TableStream(LoadedTable table, CaseInsensitiveStringMap options, boolean ofChanges) {
    checkOptions(options, ofChanges);
    this.table = table;
    this.options = options;
    this.branch = branchOf(table, options);
    this.subscriber = FeedOptions.CONSUMER_ID.find(options).map(Subscriber::new);
    this.rules =
        new StreamRules(
            ofChanges,
            FeedOptions.SKIP_DELETES.from(options),
            FeedOptions.SKIP_OVERWRITES.from(options),
            fromMillis(options),
            subscriber.isPresent());
    this.backlog = new Backlog(rules);
    this.limit =
        new Backlog.Limit(
            FeedOptions.MAX_FILES.find(options).orElse(Long.MAX_VALUE),
            FeedOptions.MAX_ROWS.find(options).orElse(Long.MAX_VALUE));
  }

  private static void checkOptions(CaseInsensitiveStringMap options, boolean ofChanges) {
    FeedOptions.refuse(
        options,
        "a stream",
        "Leave it out, or read a batch.",
        "versionAsOf",
        "timestampAsOf",
        ReadOptions.SNAPSHOT_ID.key(),
        ReadOptions.AS_OF_TIMESTAMP.key(),
        ReadOptions.TAG.key(),
        ReadOptions.END_SNAPSHOT_ID.key(),
        FeedOptions.END_TIMESTAMP.key());
    if (ofChanges) {
      FeedOptions.refuse(
          options,
          "a stream over changes",
          "Filter on _change_type, or stream the table.",
          FeedOptions.SKIP_DELETES.key(),
          FeedOptions.SKIP_OVERWRITES.key());
    } else {
      FeedOptions.refuse(
          options,
          "a stream over a table",
          "Stream the table's changes.",
          FeedOptions.NET_CHANGES.key());
    }
  }

  private static String branchOf(LoadedTable table, CaseInsensitiveStringMap options) {
    String branch =
        ReadOptions.BRANCH
            .find(options)
            .map(name -> Pin.ofRef(table.metadata(), name))
            .orElse(table.pin())
            .branch();
    if (branch == null) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "A tag or a past snapshot of %s never changes. Stream the table or a branch.",
          table.name());
    }
    return branch;
  }

  private static Optional<Long> fromMillis(CaseInsensitiveStringMap options) {
    List<String> starts =
        Stream.of(
                ReadOptions.START_SNAPSHOT_ID,
                FeedOptions.START_TIMESTAMP,
                FeedOptions.STREAM_FROM_TIMESTAMP)
            .map(Option::key)
            .filter(options::containsKey)
            .toList();
    if (starts.size() > 1) {
      throw ErrorCode.INVALID_OPTION.error(
          "A stream has one start. Set only one of the options %s.", starts);
    }
    return FeedOptions.STREAM_FROM_TIMESTAMP
        .find(options)
        .or(
            () ->
                FeedOptions.START_TIMESTAMP
                    .find(options)
                    .map(time -> LongMath.saturatedAdd(time, 1)));
  }

  @Override
  public Offset initialOffset() {
    return new Place(
        ReadOptions.START_SNAPSHOT_ID.find(options).map(Bookmark::after).orElse(Bookmark.START));
  }

  @Override
  public Offset deserializeOffset(String json) {
    return new Place(Bookmark.parse(json));
  }

  @Override
  public ReadLimit getDefaultReadLimit() {
    return limit.equals(Backlog.Limit.NONE)
        ? ReadLimit.allAvailable()
        : ReadLimit.compositeLimit(
            new ReadLimit[] {
              ReadLimit.maxFiles(Ints.saturatedCast(limit.files())), ReadLimit.maxRows(limit.rows())
            });
  }

  @Override
  public void prepareForTriggerAvailableNow() {
    last = reload();
  }

  @Override
  public Offset latestOffset() {
    throw new UnsupportedOperationException("Spark gives this source a start and a limit");
  }

  /** Spark asks only once the batch that ended at {@code from} is done, so the refs may move on. */
  @Override
  public @Nullable Offset latestOffset(Offset from, ReadLimit asked) {
    Bookmark start = bookmark(from);
    Pin latest = reload();
    Snapshot head = requireNonNullElse(last, latest).snapshot();
    Bookmark end =
        backlog.advance(
            table.planner(),
            start,
            head,
            asked instanceof ReadAllAvailable ? Backlog.Limit.NONE : limit);
    Bookmark held = start;
    if (end.equals(Bookmark.START) && head != null) {
      // No commit is late enough yet. Once the start has passed, every further commit will be.
      held = Bookmark.after(head.id());
      end = rules.fromMillis().orElseThrow() <= System.currentTimeMillis() ? held : end;
    }
    if (subscriber.isPresent()) {
      table
          .committer()
          .commit(subscriber.get().hold(held, backlog.steps(table.metadata(), start, end)));
    }
    return end.equals(Bookmark.START) ? null : new Place(end);
  }

  /**
   * A commit of nothing gives the latest version, once it has checked that the table is the same.
   */
  private Pin reload() {
    TableMetadata latest = table.committer().commit((base, staging) -> Proposal.of());
    StreamRules.checkColumns(table.schema(), latest);
    Pin pin = new Pin(table.schema(), Pin.ofRef(latest, branch).snapshot(), branch);
    table = new LoadedTable(table.name(), latest, pin, table.storage(), table.committer());
    return pin;
  }

  @Override
  public InputPartition[] planInputPartitions(Offset from, Offset to) {
    if (!plannedRange.equals(List.of(from, to))) {
      if (!table.metadata().snapshots().containsKey(bookmark(to).snapshotId())) {
        reload(); // a batch that is run again may end after the version that the query loaded
      }
      List<Changes> changes = backlog.changes(table.planner(), bookmark(from), bookmark(to));
      PartPlanner planner = new PartPlanner(table, options, Filter.allRows());
      plannedTasks =
          planner.tasks(
              rules.ofChanges()
                  ? planner.parts(changes, FeedOptions.NET_CHANGES.from(options))
                  : inserts(planner, changes));
      plannedRange = List.of(from, to);
    }
    return plannedTasks;
  }

  /** Only a gap can hold deletes here, and only reading them tells whether they hit any row. */
  private List<Part> inserts(PartPlanner planner, List<Changes> changes) {
    Map<Boolean, List<Part>> parts =
        planner.parts(changes, false).stream()
            .collect(Collectors.partitioningBy(part -> part.rows().isInsert()));
    planner.uncancelled(requireNonNull(parts.get(false)), false).stream()
        .findFirst()
        .ifPresent(deleted -> rules.checkMayMissDeletes(changes.get(deleted.ordinal()).step()));
    return requireNonNull(parts.get(true));
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return new PartReaders(
        FileSource.of(table, options), table.schema().struct(), RowFilter.NONE, rules.ofChanges());
  }

  private static Bookmark bookmark(Offset offset) {
    return Bookmark.parse(offset.json());
  }

  @Override
  public void commit(Offset end) {}

  @Override
  public void stop() {}

  @Override
  public String toString() {
    return rules.ofChanges() ? table.name() + "." + ChangesTable.SUFFIX : table.name();
  }
}
