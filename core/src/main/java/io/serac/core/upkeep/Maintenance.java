package io.serac.core.upkeep;

import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.TableMetadata;
import java.util.List;

/** One visit to a table: it examines it, or sets it right check by check within one budget. */
public final class Maintenance {
  private static final long LEAST_AUTOMATIC_BYTES = 1L << 30;
  private static final int AUTOMATIC_DIVISOR = 4;

  private Patient patient;
  private long budget;
  private boolean isStale;

  private Maintenance(Patient patient, long budget) {
    this.patient = patient;
    this.budget = budget;
  }

  /** At the user's request. */
  public static Maintenance of(TableMetadata table, Workshop shop, SqlText sql, long maxBytes) {
    if (maxBytes < 0) {
      throw ErrorCode.INVALID_ARGUMENT.error("max_bytes is %d, but must be at least 0.", maxBytes);
    }
    return new Maintenance(Patient.of(table, shop, sql, false), maxBytes);
  }

  /** Beside writers, which it must not disturb. */
  public static Maintenance automatic(TableMetadata table, Workshop shop) {
    long size = table.currentSnapshot().map(head -> head.total("files-size").orElse(0)).orElse(0L);
    return new Maintenance(
        Patient.of(table, shop, new SqlText(List.of(table.location())), true),
        MaintenanceProperties.MAX_BYTES
            .find(table.properties())
            .orElse(Math.max(LEAST_AUTOMATIC_BYTES, size / AUTOMATIC_DIVISOR)));
  }

  /** Changes nothing. */
  public Finding examine(Check check) {
    if (isStale) {
      Workshop shop = patient.shop();
      patient = Patient.of(shop.latest(), shop, patient.sql(), patient.isAutomatic());
      isStale = false;
    }
    return switch (check) {
      case CLUSTERING -> new FileChecks(patient).clustering();
      case SMALL_FILES -> new FileChecks(patient).smallFiles();
      case DELETED_ROWS -> new FileChecks(patient).deletedRows();
      case MANIFESTS -> new FileChecks(patient).manifests();
      case STATISTICS -> new StatisticsChecks(patient).distinctValues();
      case PARTITION_STATISTICS -> new StatisticsChecks(patient).partitions();
      case SNAPSHOTS -> new HistoryChecks(patient).snapshots();
      case METADATA_FILES -> new HistoryChecks(patient).metadataFiles();
      case PINNED_STORAGE -> new PinCheck(patient).examine();
    };
  }

  public Remedy.Outcome treat(Check check) {
    Finding finding = examine(check);
    Remedy remedy = finding.remedy();
    if (remedy == null) {
      return finding.verdict() == Finding.Verdict.OK
          ? new Remedy.Outcome(Remedy.Action.NONE, 0, finding.detail())
          : new Remedy.Outcome(
              Remedy.Action.SKIPPED, 0, finding.detail() + " This is for you to decide.");
    }
    isStale = true;
    Remedy.Outcome outcome = remedy.apply(budget);
    budget -= outcome.bytes();
    return outcome;
  }
}
