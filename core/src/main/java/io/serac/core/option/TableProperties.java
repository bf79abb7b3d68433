package io.serac.core.option;

import com.google.common.collect.ImmutableMap;

/** The table properties that {@code core} reads. Names and defaults are Iceberg's. */
public final class TableProperties {
  public static final Option<Integer> FORMAT_VERSION =
      new Option<>(
          "format-version",
          "2",
          Parser.POSITIVE_INT,
          "The table format's version, 1 to 3. It can be raised, never lowered.");

  public static final Option<String> DATA_PATH =
      new Option<>(
          "write.data.path",
          null,
          Parser.TEXT,
          "The folder for new data files, in place of `data` in the table's.");
  public static final Option<Boolean> OBJECT_STORAGE =
      new Option<>(
          "write.object-storage.enabled",
          "false",
          Parser.BOOLEAN,
          "Begins each new data file's path with a hash, to spread the load on an object store.");
  public static final Option<Boolean> PARTITIONED_PATHS =
      new Option<>(
          "write.object-storage.partitioned-paths",
          "true",
          Parser.BOOLEAN,
          "Keeps the partition's values in such a path.");
  public static final Option<String> METADATA_PATH =
      new Option<>(
          "write.metadata.path",
          null,
          Parser.TEXT,
          "The folder for new manifests, in place of `metadata` in the table's.");
  public static final Option<Boolean> GZIP_METADATA =
      new Option<>(
          "write.metadata.compression-codec",
          "none",
          Parser.oneOf(ImmutableMap.of("none", false, "gzip", true)),
          "How table metadata files are compressed.");
  public static final Option<Integer> PREVIOUS_VERSIONS_MAX =
      new Option<>(
          "write.metadata.previous-versions-max",
          "100",
          Parser.NON_NEGATIVE_INT,
          "How many earlier metadata files the metadata log keeps.");
  public static final Option<Boolean> DELETE_OLD_METADATA =
      new Option<>(
          "write.metadata.delete-after-commit.enabled",
          "false",
          Parser.BOOLEAN,
          "Deletes metadata files as they leave the metadata log.");
  public static final Option<Integer> SUMMARY_PARTITION_LIMIT =
      new Option<>(
          "write.summary.partition-limit",
          "0",
          Parser.NON_NEGATIVE_INT,
          "A commit that changes at most this many partitions summarizes each of them.");
  public static final Option<String> NAME_MAPPING =
      new Option<>(
          "schema.name-mapping.default",
          null,
          Parser.TEXT,
          "JSON that gives field ids to the columns of files written without them.");
  public static final Option<String> CONSTRAINTS =
      new Option<>(
          "serac.constraint.",
          null,
          Parser.TEXT,
          "The condition of the CHECK constraint that the rest of the key names.");
  public static final Option<Boolean> GC_ENABLED =
      new Option<>(
          "gc.enabled", "true", Parser.BOOLEAN, "Whether the table's files may ever be deleted.");

  public static final Option<Integer> COMMIT_RETRIES =
      new Option<>(
          "commit.retry.num-retries",
          null,
          Parser.NON_NEGATIVE_INT,
          "How often a commit that lost a race is retried. Unless set, only the timeout limits it.");
  public static final Option<Long> COMMIT_MIN_WAIT =
      new Option<>(
          "commit.retry.min-wait-ms",
          "100",
          Parser.NON_NEGATIVE_LONG,
          "The longest wait before the first retry. It doubles with each further one.");
  public static final Option<Long> COMMIT_MAX_WAIT =
      new Option<>(
          "commit.retry.max-wait-ms",
          "60000",
          Parser.NON_NEGATIVE_LONG,
          "The longest wait before any retry.");
  public static final Option<Long> COMMIT_TIMEOUT =
      new Option<>(
          "commit.retry.total-timeout-ms",
          "1800000",
          Parser.NON_NEGATIVE_LONG,
          "How long a commit keeps retrying.");
  public static final Option<Integer> STATUS_CHECKS =
      new Option<>(
          "commit.status-check.num-retries",
          "3",
          Parser.NON_NEGATIVE_INT,
          "How often a commit with an unknown outcome is looked for again.");
  public static final Option<Long> STATUS_MIN_WAIT =
      new Option<>(
          "commit.status-check.min-wait-ms",
          "1000",
          Parser.NON_NEGATIVE_LONG,
          "The longest wait before the first check on an unknown outcome. It doubles with each further one.");
  public static final Option<Long> STATUS_MAX_WAIT =
      new Option<>(
          "commit.status-check.max-wait-ms",
          "60000",
          Parser.NON_NEGATIVE_LONG,
          "The longest wait before any check on an unknown outcome.");
  public static final Option<Long> STATUS_TIMEOUT =
      new Option<>(
          "commit.status-check.total-timeout-ms",
          "1800000",
          Parser.NON_NEGATIVE_LONG,
          "How long a commit with an unknown outcome is looked for.");

  public static final Option<Boolean> MANIFEST_MERGE =
      new Option<>(
          "commit.manifest-merge.enabled",
          "true",
          Parser.BOOLEAN,
          "Whether commits merge small manifests.");
  public static final Option<Integer> MANIFEST_MERGE_COUNT =
      new Option<>(
          "commit.manifest.min-count-to-merge",
          "100",
          Parser.NON_NEGATIVE_INT,
          "How many small manifests gather before a commit merges them.");
  public static final Option<Long> MANIFEST_TARGET_SIZE =
      new Option<>(
          "commit.manifest.target-size-bytes",
          "8388608",
          Parser.POSITIVE_LONG,
          "The size that new and merged manifests aim for.");

  public static final Option<Long> SPLIT_SIZE =
      new Option<>(
          "read.split.target-size",
          "134217728",
          Parser.POSITIVE_LONG,
          "The bytes that one read task aims for.");
  public static final Option<Long> OPEN_FILE_COST =
      new Option<>(
          "read.split.open-file-cost",
          "4194304",
          Parser.NON_NEGATIVE_LONG,
          "The least that a file counts for when small files are packed into one task.");
  public static final Option<Integer> SPLIT_LOOKBACK =
      new Option<>(
          "read.split.planning-lookback",
          "10",
          Parser.POSITIVE_INT,
          "How many unfilled tasks a file may be packed into.");
  public static final Option<Boolean> ADAPTIVE_SPLITS =
      new Option<>(
          "read.split.adaptive-size.enabled",
          "true",
          Parser.BOOLEAN,
          "Makes the tasks of a small scan smaller, so that every core has one.");

  public static final Option<Boolean> PLANNING_CACHE =
      new Option<>(
          "serac.planning-cache.enabled",
          "true",
          Parser.BOOLEAN,
          "Remembers which values each large manifest covers, so that later queries can skip it.");

  private TableProperties() {}
}
