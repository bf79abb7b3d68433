package io.serac.spark.catalog;

import io.serac.core.commit.Transaction;
import io.serac.core.error.ErrorCode;
import io.serac.core.maintenance.CleanupProperties;
import io.serac.core.maintenance.FormerVersions;
import io.serac.core.metadata.MetricsModes;
import io.serac.core.migration.MigrationProperties;
import io.serac.core.option.Option;
import io.serac.core.option.TableProperties;
import io.serac.core.option.UpsertProperties;
import io.serac.core.upkeep.MaintenanceProperties;
import io.serac.spark.avro.AvroProperties;
import io.serac.spark.hive.HiveSettings;
import io.serac.spark.orc.OrcProperties;
import io.serac.spark.parquet.write.ParquetProperties;
import io.serac.spark.read.ReadOptions;
import io.serac.spark.rowlevel.RowLevelProperties;
import io.serac.spark.source.AuditSession;
import io.serac.spark.source.NearMiss;
import io.serac.spark.source.Setting;
import io.serac.spark.write.WriteOptions;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Every table property that Serac knows, and the check of those that a user sets. */
public final class DeclaredProperties {
  /** The classes that declare table properties, one to a line. */
  private static final Class<?>[] HOLDERS = {
    TableProperties.class,
    MetricsModes.class,
    CleanupProperties.class,
    MaintenanceProperties.class,
    UpsertProperties.class,
    Transaction.class,
    MigrationProperties.class,
    ParquetProperties.class,
    OrcProperties.class,
    AvroProperties.class,
    AuditSession.class,
    RowLevelProperties.class,
    ReadOptions.class,
    WriteOptions.class,
  };

  /** The properties that Serac acts on. */
  public static final List<Option<?>> ALL = declared();

  private static final String OWN = "serac.";

  private static final List<Option<?>> CHECKED =
      Stream.of(
              ALL,
              IcebergProperties.UNUSED,
              List.of(HiveSettings.LOCK, HiveSettings.STORAGE_HANDLER, FormerVersions.SAVED_LIMIT))
          .<Option<?>>flatMap(List::stream)
          .toList();
  private static final List<String> NAMES = CHECKED.stream().map(Option::key).toList();

  private DeclaredProperties() {}

  /** Of a read's or write's options, only those that stand over a property declare one. */
  private static List<Option<?>> declared() {
    Set<Option<?>> options = new LinkedHashSet<>(Option.declaredIn(HOLDERS));
    Option.declaredIn(ReadOptions.class, WriteOptions.class).forEach(options::remove);
    options.removeIf(option -> option.key().startsWith("spark."));
    for (Setting<?> setting : Option.constants(Setting.class, HOLDERS)) {
      options.add(setting.property());
    }
    for (RowLevelProperties command : Option.constants(RowLevelProperties.class, HOLDERS)) {
      options.addAll(List.of(command.mode(), command.isolation(), command.distribution()));
    }
    return List.copyOf(options);
  }

  /** The value in the form that Iceberg reads. Refuses a bad one, and a key that is mistyped. */
  static String stored(String key, String value) {
    Optional<Option<?>> option = CHECKED.stream().filter(each -> each.covers(key)).findFirst();
    if (option.isPresent()) {
      return option.get().stored(key, value);
    }
    Optional<String> meant = NearMiss.of(key, NAMES);
    if (key.regionMatches(true, 0, OWN, 0, OWN.length())) {
      throw ErrorCode.INVALID_OPTION.error(
          "There is no property %s, and names that begin with %s are reserved. Did you mean %s?",
          key, OWN, meant.orElseGet(() -> NearMiss.nearest(key, NAMES)));
    } else if (meant.isPresent()) {
      throw ErrorCode.INVALID_OPTION.error(
          "There is no property %s. Did you mean %s?", key, meant.get());
    }
    return value;
  }
}
