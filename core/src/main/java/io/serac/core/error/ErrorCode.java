package io.serac.core.error;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The stable codes of Serac's errors. A name, once released, keeps its meaning. */
public enum ErrorCode {
  /** A metadata, manifest, data or delete file is truncated or damaged. */
  CORRUPT_FILE,
  /** A file that the table refers to is gone. */
  FILE_NOT_FOUND,
  /** The file system or object store failed. */
  STORAGE_FAILURE,
  /** A metastore, database or REST server cannot be reached, or failed. */
  CATALOG_FAILURE,
  /** A catalog or store refused the credentials, or what they were used for. */
  ACCESS_DENIED,
  /** The jar was added to a version of Spark that it does not run on. */
  UNSUPPORTED_SPARK_VERSION,
  UNSUPPORTED_FORMAT_VERSION,
  ENCRYPTED_TABLE,
  UNKNOWN_TRANSFORM,
  UNSUPPORTED_TYPE,
  UNSUPPORTED_FEATURE,
  /** Input is past a documented limit. */
  LIMIT_EXCEEDED,
  INVALID_OPTION,
  INVALID_ARGUMENT,
  INVALID_NAME,
  /** A statement of the SQL extensions is malformed. */
  INVALID_SYNTAX,
  INVALID_SCHEMA,
  INVALID_PARTITIONING,
  /** A value cannot be stored in, or read as, its column's type. */
  INVALID_VALUE,
  /** A file's column has a type that the table's column cannot be read from. */
  SCHEMA_MISMATCH,
  /** A statement would leave a key of a keyed table in more than one row. */
  DUPLICATE_KEY,
  COLUMN_NOT_FOUND,
  PARTITION_NOT_FOUND,
  SNAPSHOT_NOT_FOUND,
  REF_NOT_FOUND,
  REF_EXISTS,
  TABLE_NOT_FOUND,
  TABLE_EXISTS,
  VIEW_NOT_FOUND,
  VIEW_EXISTS,
  NAMESPACE_NOT_FOUND,
  NAMESPACE_EXISTS,
  NAMESPACE_NOT_EMPTY,
  /** The target of a write is a tag, a past snapshot or a metadata table. */
  READ_ONLY,
  /** The session asks for writes to be staged, and this one cannot be. Nothing was committed. */
  NOT_STAGED,
  /** Main already has the change that was to be published. */
  ALREADY_PUBLISHED,
  /** A cleanup could delete files that something still needs. Nothing was deleted. */
  UNSAFE_CLEANUP,
  /** An import would not give the answers that its source gives. Nothing was changed. */
  MIGRATION_REFUSED,
  /** Another commit changed what this one depends on. Nothing was committed. */
  COMMIT_CONFLICT,
  /** A compaction moved rows that a statement changes. The session extension runs it again. */
  MAINTENANCE_CONFLICT,
  /** A MERGE's source changed between two reads, and the statement could not be run again. */
  UNSTABLE_SOURCE,
  /** Other writers won every race until the retry limit. Nothing was committed. */
  COMMIT_RETRIES_EXHAUSTED,
  /** The commit may or may not have happened, so none of its files may be deleted. */
  COMMIT_STATE_UNKNOWN;

  /** An error whose message is {@code format} filled in: the cause, then the way out. */
  public SeracException error(String format, @Nullable Object... arguments) {
    return new SeracException(this, String.format(Locale.ROOT, format, arguments), null);
  }

  public SeracException error(Throwable cause, String format, @Nullable Object... arguments) {
    return new SeracException(this, String.format(Locale.ROOT, format, arguments), cause);
  }
}
