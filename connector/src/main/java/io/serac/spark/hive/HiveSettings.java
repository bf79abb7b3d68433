package io.serac.spark.hive;

import io.serac.core.option.Option;
import io.serac.core.option.Parser;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** The table properties and Hadoop settings of the type {@code hive}. The names are Iceberg's. */
public final class HiveSettings {
  /** Precedes a table property's key to make the Hadoop setting that is its default. */
  private static final String AS_HADOOP_SETTING = "iceberg.";

  public static final Option<Boolean> LOCK =
      new Option<>(
          "engine.hive.lock-enabled",
          "true",
          Parser.BOOLEAN,
          "Whether commits take the metastore's lock. A table property, or with `iceberg.` before it a Hadoop setting.");
  public static final Option<Boolean> STORAGE_HANDLER =
      new Option<>(
          "engine.hive.enabled",
          "false",
          Parser.BOOLEAN,
          "Records the classes with which Hive itself reads the table. A table property, or with `iceberg.` before it a Hadoop setting.");
  public static final Option<String> OWNER =
      new Option<>(
          "hive.metastore.table.owner",
          null,
          Parser.TEXT,
          "A table property: its owner in the metastore, in place of its creator.");
  public static final Option<Long> LOCK_TIMEOUT =
      new Option<>(
          "iceberg.hive.lock-timeout-ms",
          "180000",
          Parser.POSITIVE_LONG,
          "A Hadoop setting: how long a commit waits for the lock.");
  public static final Option<Long> HEARTBEAT_INTERVAL =
      new Option<>(
          "iceberg.hive.lock-heartbeat-interval-ms",
          "240000",
          Parser.POSITIVE_LONG,
          "A Hadoop setting: how often a held lock is renewed. Keep it below the metastore's `hive.txn.timeout`.");
  public static final Option<Integer> MAX_PARAMETER_SIZE =
      new Option<>(
          "iceberg.hive.table-property-max-size",
          "32672",
          Parser.NON_NEGATIVE_INT,
          "A Hadoop setting: a longer schema, summary or property is not copied to the metastore.");

  private final Map<String, String> hadoop;

  HiveSettings(Configuration configuration) {
    hadoop = configuration.getValByRegex("^iceberg\\.");
  }

  <T> T get(Option<T> setting) {
    return setting.from(hadoop);
  }

  boolean isOn(Option<Boolean> property, Map<String, String> properties) {
    return property
        .findIfValid(properties)
        .or(
            () ->
                Optional.ofNullable(hadoop.get(AS_HADOOP_SETTING + property.key()))
                    .map(property::parse))
        .orElseGet(() -> property.from(Map.of()));
  }
}
