package io.serac.core.upkeep;

import com.google.common.collect.Sets;
import io.serac.core.maintenance.Cleanup;
import io.serac.core.maintenance.CleanupProperties;
import io.serac.core.maintenance.Expiry;
import io.serac.core.maintenance.Ownership;
import io.serac.core.maintenance.Retention;
import io.serac.core.metadata.Proposal;
import io.serac.core.metadata.Snapshot;
import io.serac.core.metadata.TableMetadata;
import io.serac.core.metadata.Update;
import io.serac.core.option.Option;
import io.serac.core.option.TableProperties;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The checks of what a table keeps of its past. */
record HistoryChecks(Patient patient) {
  /** Statements in flight read one of the latest snapshots, so an automatic run keeps as many. */
  private static final int MARGIN = 10;

  /** An automatic run waits until this part of the snapshots can go, since it reads the rest. */
  private static final int EXPIRED_DIVISOR = 10;

  Finding snapshots() {
    TableMetadata table = patient.table();
    Cleanup cleanup = patient.shop().cleanup();
    long now = cleanup.environment().time().nowMillis();
    Retention retention =
        patient.isAutomatic()
            ? withMargin(now)
            : new Retention(Optional.empty(), Optional.empty(), Set.of());
    int expired = retention.expired(table, now).size();
    int all = table.snapshots().size();
    String detail = expired + " of " + all + " snapshots are past the table's retention.";
    if (expired == 0 || (patient.isAutomatic() && expired < all / EXPIRED_DIVISOR)) {
      return Finding.ok(detail);
    }
    return cleanupRefusal()
        .map(reason -> Finding.review(detail + " " + reason, null))
        .orElseGet(
            () ->
                Finding.fix(
                    detail,
                    patient.sql().call("expire_snapshots"),
                    Remedy.whole(0, () -> expire(new Expiry(cleanup, retention, false)))));
  }

  /** The snapshot that was current at the cutoff stays too: a reader may have begun on it since. */
  private Retention withMargin(long now) {
    TableMetadata table = patient.table();
    long cutoff = now - CleanupProperties.MAX_SNAPSHOT_AGE.from(table.properties());
    long since =
        table.currentSnapshot().stream()
            .flatMap(table::ancestry)
            .mapToLong(Snapshot::timestampMillis)
            .filter(time -> time < cutoff)
            .findFirst()
            .orElse(cutoff);
    int least = Math.max(MARGIN, CleanupProperties.MIN_SNAPSHOTS.from(table.properties()));
    return new Retention(Optional.of(Instant.ofEpochMilli(since)), Optional.of(least), Set.of());
  }

  private String expire(Expiry expiry) {
    Workshop shop = patient.shop();
    TableMetadata seen = patient.table();
    // The margin was worked out from a retention that the user may have lengthened since.
    TableMetadata after =
        shop.commit(
            (base, staging) ->
                retentionOf(base).equals(retentionOf(seen))
                    ? expiry.plan(base, staging)
                    : Proposal.of());
    int expired = Sets.difference(seen.snapshots().keySet(), after.snapshots().keySet()).size();
    long deleted = expiry.deleteFiles(shop::latest).total();
    return "Expired " + expired + " snapshots, and deleted " + deleted + " files.";
  }

  private static List<Number> retentionOf(TableMetadata table) {
    return List.of(
        CleanupProperties.MAX_SNAPSHOT_AGE.from(table.properties()),
        CleanupProperties.MIN_SNAPSHOTS.from(table.properties()));
  }

  /** Nothing reads a file that has left the log, so deleting it shortens no history. */
  Finding metadataFiles() {
    Map<String, String> properties = patient.table().properties();
    Option<Boolean> deletes = TableProperties.DELETE_OLD_METADATA;
    int logged = patient.table().metadataLog().size();
    if (deletes.from(properties)) {
      return Finding.ok("Those that leave the metadata log are deleted.");
    } else if (logged < Math.max(1, TableProperties.PREVIOUS_VERSIONS_MAX.from(properties))) {
      return Finding.ok("The metadata log holds all " + logged + " earlier ones.");
    }
    String detail = "The metadata log is full, and files that leave it are never deleted.";
    String sql = patient.sql().alter("SET TBLPROPERTIES ('" + deletes.key() + "' = 'true')");
    if (deletes.find(properties).isPresent() || cleanupRefusal().isPresent()) {
      return Finding.review(detail, sql);
    }
    Proposal enable = Proposal.of(new Update.SetProperties(Map.of(deletes.key(), "true")));
    return Finding.fix(
        detail,
        sql,
        Remedy.whole(
            0,
            () -> {
              patient
                  .shop()
                  .commit(
                      (base, staging) ->
                          base.properties().containsKey(deletes.key()) ? Proposal.of() : enable);
              return "Set " + deletes.key() + ".";
            }));
  }

  private Optional<String> cleanupRefusal() {
    return Ownership.refusal(patient.table(), patient.shop().cleanup().spellings());
  }
}
