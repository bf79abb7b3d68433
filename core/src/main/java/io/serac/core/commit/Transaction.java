package io.serac.core.commit;

import static java.util.stream.Collectors.toSet;

import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Ref;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.option.Option;
import io.serac.core.option.Parser;
import io.serac.core.storage.Storage;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Names a write, so that it lands once however often it is tried. The last version that each writer
 * committed is a table property, which no compaction or expiry touches.
 *
 * @param version must grow with each new write of the writer
 */
public record Transaction(String writerId, long version) {
  public static final Option<Long> RECORDS =
      new Option<>(
          "serac.txn.",
          null,
          Parser.LONG,
          "Set by Serac: the last `txnVersion` of the `txnAppId`, or batch of the stream, that the rest of the key names.");

  /** Iceberg's Spark runtime keeps a stream's progress under these keys of a snapshot's summary. */
  private static final String QUERY_ID = "spark.sql.streaming.queryId";

  private static final String EPOCH_ID = "spark.sql.streaming.epochId";
  private static final String ON_BRANCH = ".on-branch.";

  /** The entries by which a stream that moves to Iceberg's runtime knows this batch. */
  public Map<String, String> streamSummary() {
    return Map.of(QUERY_ID, writerId, EPOCH_ID, Long.toString(version));
  }

  /**
   * The entry that the write's snapshot gets in its summary, and main in the table's properties.
   */
  public Map<String, String> record() {
    return Map.of(keyOn(Ref.MAIN), Long.toString(version));
  }

  /** The properties that record writes to a branch other than main. */
  static Set<String> recordsOf(TableMetadata table, String branch) {
    return table.properties().keySet().stream()
        .filter(key -> RECORDS.covers(key) && key.endsWith(ON_BRANCH + branch))
        .collect(toSet());
  }

  private boolean hasLandedIn(TableMetadata table, String branch) {
    return Stream.concat(
            Stream.of(keyOn(Ref.MAIN), keyOn(branch)).map(table.properties()::get),
            table.head(branch).flatMap(head -> lastSummarized(table, head)).stream())
        .filter(Objects::nonNull)
        .anyMatch(last -> RECORDS.parse(last) >= version);
  }

  /**
   * Summaries tell of writes that came from another branch, or from Iceberg's runtime. Versions
   * only grow along a branch, so the writer's latest decides.
   */
  private Optional<String> lastSummarized(TableMetadata table, Snapshot head) {
    String key = keyOn(Ref.MAIN);
    return table
        .ancestry(head)
        .map(Snapshot::summary)
        .map(summary -> summary.get(writerId.equals(summary.get(QUERY_ID)) ? EPOCH_ID : key))
        .filter(Objects::nonNull)
        .findFirst();
  }

  /**
   * The operation with its record, or no change at all if that is there already.
   *
   * @param isStaged whether it moves no branch, and so may never be published
   * @param whenLanded runs if the write had landed before this operation was ever tried
   */
  public Operation once(Operation operation, String branch, boolean isStaged, Runnable whenLanded) {
    Update record = new Update.SetProperties(Map.of(keyOn(branch), Long.toString(version)));
    Operation recorded =
        isStaged ? operation : operation.andThen((base, staging) -> Proposal.of(record));
    return new Operation() {
      private boolean tried;

      @Override
      public Proposal plan(TableMetadata base, Staging staging) {
        if (hasLandedIn(base, branch)) {
          if (!tried) {
            whenLanded.run();
          }
          return Proposal.of();
        }
        tried = true;
        return recorded.plan(base, staging);
      }

      @Override
      public void discard(Storage storage) {
        operation.discard(storage);
      }
    };
  }

  private String keyOn(String branch) {
    return RECORDS.key() + writerId + (branch.equals(Ref.MAIN) ? "" : ON_BRANCH + branch);
  }
}
