package io.serac.spark.write;

import com.google.common.collect.ImmutableMap;
import io.serac.core.commit.Transaction;
import io.serac.core.error.ErrorCode;
import io.serac.core.metadata.ContentFile;
import io.serac.core.option.Option;
import io.serac.core.option.Parser;
import io.serac.spark.avro.AvroProperties;
import io.serac.spark.format.FileFormats;
import io.serac.spark.orc.OrcProperties;
import io.serac.spark.parquet.write.ParquetProperties;
import io.serac.spark.source.LoadedTable;
import io.serac.spark.source.Setting;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The options, session settings and table properties of a write. Their names are Iceberg's. */
public final class WriteOptions {
  public enum DistributionMode {
    NONE,
    HASH,
    RANGE
  }

  /** What an overwrite checks. */
  public enum OverwriteIsolation {
    SERIALIZABLE,
    SNAPSHOT,
    NONE
  }

  public static final Setting<ContentFile.Format> FORMAT =
      new Setting<>(
          "write-format",
          null,
          new Option<>(
              "write.format.default",
              "parquet",
              FileFormats.PARSER,
              "The format of new data files: parquet, orc or avro."));

  public static final Setting<ContentFile.Format> DELETE_FORMAT =
      new Setting<>(
          "delete-format",
          null,
          new Option<>(
              "write.delete.format.default",
              null,
              FileFormats.PARSER,
              "The format of new position delete files, if not that of data files."));
  public static final Setting<Long> TARGET_FILE_SIZE =
      new Setting<>(
          "target-file-size-bytes",
          null,
          new Option<>(
              "write.target-file-size-bytes",
              "536870912",
              Parser.POSITIVE_LONG,
              "The size at which a data file ends."));
  public static final Setting<DistributionMode> DISTRIBUTION =
      new Setting<>(
          "distribution-mode",
          "spark.sql.iceberg.distribution-mode",
          new Option<>(
              "write.distribution-mode",
              null,
              Parser.oneOf(DistributionMode.class),
              "How rows are shuffled before a write: by default `range` if sorted, else `hash` if partitioned."));
  public static final Setting<Long> ADVISORY_SIZE =
      new Setting<>(
          "advisory-partition-size",
          "spark.sql.iceberg.advisory-partition-size",
          new Option<>(
              "write.spark.advisory-partition-size-bytes",
              "402653184",
              Parser.POSITIVE_LONG,
              "The shuffled bytes that one write task aims for."));
  public static final Setting<Boolean> FANOUT =
      new Setting<>(
          "fanout-enabled",
          null,
          new Option<>(
              "write.spark.fanout.enabled",
              "false",
              Parser.BOOLEAN,
              "Keeps a file open for each partition, in place of sorting the rows."));
  public static final Setting<?> CODEC =
      new Setting<>(
          "compression-codec", "spark.sql.iceberg.compression-codec", ParquetProperties.CODEC);
  public static final Setting<Integer> COMPRESSION_LEVEL =
      new Setting<>(
          "compression-level",
          "spark.sql.iceberg.compression-level",
          ParquetProperties.COMPRESSION_LEVEL);

  public static final Setting<?> ORC_CODEC = CODEC.over(OrcProperties.CODEC);

  public static final Setting<?> ORC_COMPRESSION_STRATEGY =
      new Setting<>(
          "compression-strategy",
          "spark.sql.iceberg.compression-strategy",
          OrcProperties.COMPRESSION_STRATEGY);

  public static final Setting<?> AVRO_CODEC = CODEC.over(AvroProperties.CODEC);

  public static final Setting<?> AVRO_COMPRESSION_LEVEL =
      COMPRESSION_LEVEL.over(AvroProperties.COMPRESSION_LEVEL);

  public static final Option<OverwriteIsolation> ISOLATION =
      new Option<>(
          "isolation-level",
          "serializable",
          Parser.oneOf(OverwriteIsolation.class),
          "Which concurrent changes to the overwritten rows make an overwrite fail.");
  public static final Option<Boolean> DYNAMIC_OVERWRITE =
      new Option<>(
          "overwrite-mode",
          "static",
          Parser.oneOf(ImmutableMap.of("static", false, "dynamic", true)),
          "With `dynamic`, an overwrite of the whole table replaces only the partitions that it has rows for.");
  public static final Option<Long> VALIDATE_FROM =
      new Option<>(
          "validate-from-snapshot-id",
          null,
          Parser.LONG,
          "The snapshot after which changes count as concurrent, if not the one that the write starts on.");
  public static final Option<String> SNAPSHOT_PROPERTY =
      new Option<>(
          "snapshot-property.", null, Parser.TEXT, "Adds an entry to the snapshot's summary.");

  public static final Option<Boolean> MERGE_SCHEMA =
      new Option<>(
          "mergeSchema",
          "false",
          Parser.BOOLEAN,
          "Adds the columns of a write by name that the table lacks. Also spelled `merge-schema`.");
  public static final Option<Boolean> MERGE_SCHEMA_IN_SESSION =
      new Option<>(
          "spark.sql.iceberg.merge-schema",
          "false",
          Parser.BOOLEAN,
          "The default of the write option `mergeSchema`.");

  public static final Option<Long> MAX_DRIVER_POSITIONS =
      new Option<>(
          "spark.serac.maxDriverPositions",
          "100000000",
          Parser.NON_NEGATIVE_LONG,
          "The most changed rows whose positions travel to the driver in memory, not through files.");

  public static final Option<Long> MAX_DRIVER_UPSERT_ROWS =
      new Option<>(
          "spark.serac.maxDriverUpsertRows",
          "100000",
          Parser.NON_NEGATIVE_LONG,
          "An upsert of more rows than this, or of more than 16 MB, is resolved by a Spark job.");
  public static final Option<String> TXN_APP_ID =
      new Option<>(
          "txnAppId",
          null,
          Parser.TEXT,
          "With `txnVersion`, names a write so that it lands once however often it is run.");
  public static final Option<Long> TXN_VERSION =
      new Option<>(
          "txnVersion",
          null,
          Parser.LONG,
          "A write is skipped unless this is above the last version that its `txnAppId` committed.");
  public static final Option<String> TXN_APP_ID_IN_SESSION =
      new Option<>(
          "spark.serac.txnAppId",
          null,
          Parser.TEXT,
          "The write option `txnAppId`, for every statement of the session.");
  public static final Option<Long> TXN_VERSION_IN_SESSION =
      new Option<>(
          "spark.serac.txnVersion",
          null,
          Parser.LONG,
          "The write option `txnVersion`. Raise it before each statement.");

  private WriteOptions() {}

  /** The name that the user gave a write: by options, or else in the session. */
  static Optional<Transaction> transaction(CaseInsensitiveStringMap options) {
    Optional<String> writer =
        TXN_APP_ID.find(options).or(() -> Setting.findInSession(TXN_APP_ID_IN_SESSION));
    Optional<Long> version =
        TXN_VERSION.find(options).or(() -> Setting.findInSession(TXN_VERSION_IN_SESSION));
    if (writer.isPresent() != version.isPresent() || writer.filter(String::isBlank).isPresent()) {
      throw ErrorCode.INVALID_OPTION.error(
          "A repeatable write needs both a %s and a %s, as options or under spark.serac.",
          TXN_APP_ID.key(), TXN_VERSION.key());
    }
    return writer.map(id -> new Transaction(id, version.orElseThrow()));
  }

  public static boolean mergesSchema(CaseInsensitiveStringMap options) {
    return MERGE_SCHEMA
        .find(options)
        .or(() -> Optional.ofNullable(options.get("merge-schema")).map(MERGE_SCHEMA::parse))
        .orElseGet(() -> Setting.fromSession(MERGE_SCHEMA_IN_SESSION));
  }

  /** The table's properties, with the statement's choice of compression in their place. */
  static Map<String, String> fileProperties(
      LoadedTable table, CaseInsensitiveStringMap options, ContentFile.Format format) {
    List<Setting<?>> compression =
        switch (format) {
          case ORC -> List.of(ORC_CODEC, ORC_COMPRESSION_STRATEGY);
          case AVRO -> List.of(AVRO_CODEC, AVRO_COMPRESSION_LEVEL);
          case PARQUET, PUFFIN -> List.of(CODEC, COMPRESSION_LEVEL);
        };
    Map<String, String> properties = new HashMap<>(table.metadata().properties());
    for (Setting<?> setting : compression) {
      setting.override(options).ifPresent(text -> properties.put(setting.property().key(), text));
    }
    return properties;
  }

  /** What a snapshot's summary says of the statement that made it. */
  public static Map<String, String> summary(CaseInsensitiveStringMap options) {
    SparkSession spark = SparkSession.active();
    Map<String, String> summary =
        new LinkedHashMap<>(SNAPSHOT_PROPERTY.family(options.asCaseSensitiveMap()));
    summary.put("spark.app.id", spark.sparkContext().applicationId());
    summary.put("app-id", spark.sparkContext().applicationId());
    summary.put("app-name", spark.sparkContext().appName());
    summary.put("engine-name", "spark");
    summary.put("engine-version", spark.version());
    return summary;
  }
}
