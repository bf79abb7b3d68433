package io.serac.core.upkeep;

import io.serac.core.compaction.CompactionOptions;
import io.serac.core.option.Option;
import io.serac.core.option.Parser;
import io.serac.core.option.UpsertProperties;
import java.util.Map;

/** The table properties of {@code health}, {@code maintain} and automatic maintenance. */
public final class MaintenanceProperties {
  public static final Option<Boolean> ENABLED =
      new Option<>(
          "serac.maintenance.enabled",
          null,
          Parser.BOOLEAN,
          "Whether writes compact the table and expire its snapshots. By default only keyed tables do.");
  public static final Option<Double> DELETED_SHARE =
      new Option<>(
          "serac.maintenance.deleted-share",
          "0.1",
          CompactionOptions.DELETE_RATIO.parser(),
          "Maintenance rewrites a data file once this share of its rows is deleted.");
  public static final Option<Long> MAX_BYTES =
      new Option<>(
          "serac.maintenance.max-bytes",
          null,
          Parser.POSITIVE_LONG,
          "The most that one automatic run reads; by default a quarter of the table, and at least 1 GB.");

  private MaintenanceProperties() {}

  public static boolean isAutomatic(Map<String, String> properties) {
    return ENABLED.find(properties).orElseGet(() -> UpsertProperties.ENABLED.from(properties));
  }
}
