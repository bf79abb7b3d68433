package io.serac.spark.feed;

import io.serac.core.feed.ChangeRange;
import io.serac.core.feed.Step;
import io.serac.core.metadata.Pin;
import io.serac.spark.read.FeedOptions;
import io.serac.spark.read.ReadOptions;
import io.serac.spark.source.LoadedTable;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Reads a range of commits from a read's options. */
public final class ChangeRanges {
  private ChangeRanges() {}

  /** The commits whose changes a batch read gives. Throws unless all of them are known. */
  public static List<Step> steps(LoadedTable table, CaseInsensitiveStringMap options) {
    FeedOptions.refuse(
        options,
        "the change feed",
        "Use end-snapshot-id or end-timestamp.",
        ReadOptions.SNAPSHOT_ID.key(),
        ReadOptions.AS_OF_TIMESTAMP.key());
    if (options.containsKey(ReadOptions.BRANCH.key())) {
      FeedOptions.refuse(options, "a branch's changes", "Name one ref.", ReadOptions.TAG.key());
    }
    Optional<String> ref = ReadOptions.BRANCH.find(options).or(() -> ReadOptions.TAG.find(options));
    Pin pin = ref.map(name -> Pin.ofRef(table.metadata(), name)).orElse(table.pin());
    return new ChangeRange(
            ReadOptions.START_SNAPSHOT_ID.find(options),
            FeedOptions.START_TIMESTAMP.find(options),
            ReadOptions.END_SNAPSHOT_ID.find(options),
            FeedOptions.END_TIMESTAMP.find(options))
        .steps(table.metadata(), pin.snapshot());
  }
}
